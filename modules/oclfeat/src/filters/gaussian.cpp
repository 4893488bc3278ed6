// SPDX-License-Identifier: Apache-2.0
// GaussianBlur.
#include "filters/linear_filter.hpp"

#include <opencv2/core/utils/trace.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/oclfeat/filters.hpp>
#include <opencv2/oclfeat/limits.hpp>

#include <optional>
#include <tuple>

namespace cv::oclfeat {
namespace {

constexpr const char* FUNCTION = "GaussianBlur";

/// The Gaussian along one axis.
struct Bell {
    Bell(const char* sideName, const char* sigmaName, int side, double givenSigma, int depth)
        : taps(side), sigma(std::max(givenSigma, 0.0))
    {
        OCLFEAT_REQUIRE(FUNCTION, !std::isnan(sigma), "%s is NaN; use a length in pixels",
                        sigmaName);
        if (taps <= 0 && sigma > 0) {
            const int sigmas = depth == CV_8U ? 6 : 8;
            OCLFEAT_REQUIRE(FUNCTION, sigma * sigmas < MAX_KERNEL_SIZE - 0.5,
                            "%s is %g, which needs over %d taps; use less, or give a ksize",
                            sigmaName, sigma, MAX_KERNEL_SIZE);
            taps = cvRound(sigma * sigmas + 1) / 2 * 2 + 1;
        }
        checkOdd(FUNCTION, sideName, taps, MAX_KERNEL_SIZE);
    }

    /// Returns the weights. Unless `unit` is 0 they are integers with that sum, as in OpenCV: each
    /// absorbs the rounding error of its outer neighbour, and the centre gets what remains.
    std::vector<double> weights(int unit) const
    {
        const Mat_<double> exact = getGaussianKernel(taps, sigma, CV_64F);
        std::vector<double> values(exact[0], exact[0] + taps);
        if (unit == 0)
            return values;
        double error = 0;
        values[taps / 2] = unit;
        for (int i = 0; i < taps / 2; ++i) {
            const double wanted = values[i] * unit + error;
            values[i] = values[taps - 1 - i] = cvRound(wanted);
            error = wanted - values[i];
            values[taps / 2] -= 2 * values[i];
        }
        return values;
    }

    bool operator==(const Bell& other) const { return taps == other.taps && sigma == other.sigma; }

    int taps;
    double sigma; ///< In pixels; 0 if it is derived from the number of taps.
};

/// Each thread caches its last weights, since OpenCV's exact exponential costs as much as a launch.
const filters::SeparableTerm& productOf(Bell x, Bell y, int unit)
{
    thread_local std::optional<std::tuple<Bell, Bell, int>> last;
    thread_local filters::SeparableTerm product;
    if (const std::tuple wanted(x, y, unit); !(last == wanted)) {
        const std::vector<double> across = x.weights(unit);
        product = {across, y == x ? across : y.weights(unit)};
        last = wanted;
    }
    return product;
}

void setWeights(filters::LinearFilter& filter, Bell x, Bell y)
{
    const int unit = filter.depth == CV_8U ? 1 << 8 : filter.depth == CV_16U ? 1 << 16 : 0;
    filter.setProduct(productOf(x, y, unit));
    filter.mirrored = true;
    if (unit == 0)
        return;
    // Rounds halves up. For CV_8U every sum is exact in a float.
    filter.scale = 1.0 / unit / unit;
    filter.delta = 0.5;
    filter.floors = true;
}

} // namespace

void GaussianBlur(InputArray src, OutputArray dst, Size ksize, double sigmaX, double sigmaY,
                  int borderType)
{
    CV_TRACE_FUNCTION();
    Call call(FUNCTION);
    filters::LinearFilter filter = filters::checkedFilter(FUNCTION, src, -1, borderType);
    const Bell x("ksize.width", "sigmaX", ksize.width, sigmaX, src.depth());
    const Bell y("ksize.height", "sigmaY", ksize.height, sigmaY <= 0 ? sigmaX : sigmaY,
                 src.depth());
    setWeights(filter, x, y);
    filters::applyFilter(call, src, dst, filter);
}

} // namespace cv::oclfeat
