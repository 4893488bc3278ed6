// SPDX-License-Identifier: Apache-2.0
#include "filters/energy.hpp"
#include "filters/linear_filter.hpp"

#include <opencv2/core/utils/trace.hpp>
#include <opencv2/oclfeat/filters.hpp>
#include <opencv2/oclfeat/limits.hpp>

#include <cmath>
#include <numeric>

namespace cv::oclfeat {
namespace {

using filters::LinearFilter;

void setSide(LinearFilter& filter, int side)
{
    filter.size = {side, side};
    filter.anchor = {side / 2, side / 2};
    filter.mirrored = true;
}

/// Sets two terms: the second derivative along each axis, smoothed along the other.
void setTerms(LinearFilter& filter, const std::vector<double>& smooth,
              const std::vector<double>& second)
{
    setSide(filter, static_cast<int>(smooth.size()));
    filter.terms = {{second, smooth}, {smooth, second}};
}

} // namespace

void laplacian(InputArray src, OutputArray dst, int ddepth, int ksize, double scale, double delta,
               int borderType)
{
    CV_TRACE_FUNCTION();
    Call call("laplacian");
    LinearFilter filter = filters::checkedFilter(call.name, src, ddepth, borderType);
    checkOdd(call.name, "ksize", ksize, MAX_APERTURE_SIZE);
    if (ksize > 3) {
        setTerms(filter, filters::sobelTaps(ksize, 0), filters::sobelTaps(ksize, 2));
    } else {
        setSide(filter, 3);
        filter.dense = ksize == 1 ? std::vector<double>{0, 1, 0, 1, -4, 1, 0, 1, 0}
                                  : std::vector<double>{2, 0, 2, 0, -8, 0, 2, 0, 2};
    }
    filter.setGain(call.name, scale, delta);
    filters::applyFilter(call, src, dst, filter);
}

void laplacianOfGaussian(InputArray src, OutputArray dst, double sigma, int ksize, int borderType)
{
    CV_TRACE_FUNCTION();
    Call call("laplacianOfGaussian");
    LinearFilter filter = filters::checkedFilter(call.name, src, CV_32F, borderType);
    constexpr double leastSigma = 1e-6; // The centre weight is -2 / sigma^2.
    constexpr int mostSigma = MAX_KERNEL_SIZE / 8;
    OCLFEAT_REQUIRE(call.name, sigma >= leastSigma && sigma <= mostSigma,
                    "sigma is %g; use %g to %d", sigma, leastSigma, mostSigma);
    if (ksize != 0)
        checkOdd(call.name, "ksize", ksize, MAX_KERNEL_SIZE);

    const int radius = ksize != 0 ? ksize / 2 : cvFloor(4 * sigma + 0.5);
    const double variance = sigma * sigma;
    std::vector<double> gaussian;
    for (int x = -radius; x <= radius; ++x)
        gaussian.push_back(std::exp(-0.5 * x * x / variance));
    const double sum = std::accumulate(gaussian.begin(), gaussian.end(), 0.0);
    std::vector<double> second;
    for (int x = -radius; x <= radius; ++x) {
        gaussian[x + radius] /= sum;
        second.push_back(gaussian[x + radius] * (x * x / variance - 1) / variance);
    }
    setTerms(filter, gaussian, second);
    filters::applyFilter(call, src, dst, filter);
}

void laplacianEnergy(InputArray src, OutputArray dst, bool absolute)
{
    CV_TRACE_FUNCTION();
    Call call("laplacianEnergy");
    LinearFilter filter =
        filters::checkedFilter(call.name, src, CV_32F, BORDER_REPLICATE | BORDER_ISOLATED);
    checkUsualDepth(call.name, "the depth of src", src.depth());
    OCLFEAT_REQUIRE(call.name, src.channels() == 1 || src.channels() == 3 || src.channels() == 4,
                    "src has %d channels; give grey, BGR or BGRA", src.channels());

    constexpr int radius = filters::ENERGY_RADIUS;
    setSide(filter, 2 * radius + 1);
    for (int y = -radius; y <= radius; ++y)
        for (int x = -radius; x <= radius; ++x)
            filter.dense.push_back(
                filters::ENERGY_QUARTER[radius - std::abs(y)][radius - std::abs(x)]);
    filter.toGrey = true;
    filter.absolute = absolute;
    filter.scale = 1 / fullScale(src.depth());
    filters::applyFilter(call, src, dst, filter);
}

} // namespace cv::oclfeat
