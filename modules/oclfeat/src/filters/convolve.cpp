// SPDX-License-Identifier: Apache-2.0
// The filters whose weights the caller gives.
#include "filters/fixed_point.hpp"
#include "filters/linear_filter.hpp"

#include <opencv2/core/utils/trace.hpp>
#include <opencv2/oclfeat/filters.hpp>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>
#include <optional>

namespace cv::oclfeat {
namespace {

using filters::SeparableTerm;

std::vector<double> checkedLine(const char* function, const char* name, InputArray kernel)
{
    std::vector<double> taps = filters::checkedWeights(function, name, kernel);
    OCLFEAT_REQUIRE(function, kernel.rows() == 1 || kernel.cols() == 1,
                    "%s is %dx%d; give one row or one column", name, kernel.cols(), kernel.rows());
    return taps;
}

/// Returns the GCD of a row of integers, which keeps integer filters exact; else `otherwise`.
double commonFactor(const std::vector<double>& row, double otherwise)
{
    int64 factor = 0;
    for (const double weight : row) {
        if (weight != std::trunc(weight) || std::abs(weight) > 1 / DBL_EPSILON)
            return otherwise;
        factor = std::gcd(factor, static_cast<int64>(weight));
    }
    return static_cast<double>(factor);
}

/// Factors the kernel into a row and a column, if they match it to within its weights' rounding.
std::optional<SeparableTerm> separate(const std::vector<double>& weights, Size size,
                                      double precision)
{
    const auto pivot = std::max_element(weights.begin(), weights.end(), [](double a, double b) {
        return std::abs(a) < std::abs(b);
    });
    if (*pivot == 0)
        return std::nullopt;
    const ptrdiff_t pivotCol = (pivot - weights.begin()) % size.width;
    SeparableTerm term{{pivot - pivotCol, pivot - pivotCol + size.width}, {}};
    const double factor = commonFactor(term.across, *pivot);
    for (double& weight : term.across)
        weight /= factor;

    for (auto row = weights.begin(); row != weights.end(); row += size.width) {
        const double down = row[pivotCol] / term.across[pivotCol];
        for (int x = 0; x < size.width; ++x) {
            const bool isWhole = row[x] == std::trunc(row[x]);
            const double slack = isWhole ? 0 : 4 * precision * std::abs(row[x]);
            if (std::abs(row[x] - down * term.across[x]) > slack + FLT_MIN * std::abs(*pivot))
                return std::nullopt;
        }
        term.down.push_back(down);
    }
    return term;
}

} // namespace

void convolve(InputArray src, OutputArray dst, int ddepth, InputArray kernel, Point anchor,
              double delta, int borderType)
{
    CV_TRACE_FUNCTION();
    Call call("convolve");
    filters::LinearFilter filter = filters::checkedFilter(call.name, src, ddepth, borderType);
    filter.dense = filters::checkedWeights(call.name, "kernel", kernel);
    filter.size = kernel.size();
    filter.anchor = checkedAnchor(call.name, anchor, filter.size);
    filter.setGain(call.name, 1, delta);

    if (src.depth() == CV_8U && filter.depth == CV_8U &&
        std::max(filter.size.width, filter.size.height) <= filters::MAX_FIXED_POINT_SIDE)
        filters::roundToFixedPoint(filter);

    // Up to 5x5, memory bandwidth is the limit either way, and one dense program serves all.
    if (filter.size.area() > 25 && std::min(filter.size.width, filter.size.height) > 1) {
        const bool inDoubles = src.depth() == CV_64F || filter.depth == CV_64F;
        if (auto term =
                separate(filter.dense, filter.size, inDoubles ? DBL_EPSILON : FLT_EPSILON)) {
            filter.terms = {std::move(*term)};
            filter.dense.clear();
        }
    }
    filters::applyFilter(call, src, dst, filter);
}

#if CV_VERSION_MAJOR >= 5
void convolve(InputArray src, OutputArray dst, InputArray kernel, const Filter2DParams& params)
{
    const Call call("convolve");
    OCLFEAT_REQUIRE(call.name, params.borderValue == Scalar(),
                    "borderValue is not zero; leave it so");
    checkFinite(call.name, "scale", params.scale);
    Mat scaled;
    kernel.getMat().convertTo(scaled, CV_64F, params.scale);
    convolve(src, dst, params.ddepth, scaled, {params.anchorX, params.anchorY}, params.shift,
             params.borderType);
}
#endif

void sepFilter2D(InputArray src, OutputArray dst, int ddepth, InputArray kernelX,
                 InputArray kernelY, Point anchor, double delta, int borderType)
{
    CV_TRACE_FUNCTION();
    Call call("sepFilter2D");
    filters::LinearFilter filter = filters::checkedFilter(call.name, src, ddepth, borderType);
    filter.setProduct(
        {checkedLine(call.name, "kernelX", kernelX), checkedLine(call.name, "kernelY", kernelY)});
    filter.anchor =
        checkedAnchor(call.name, {std::max(anchor.x, -1), std::max(anchor.y, -1)}, filter.size);
    filter.setGain(call.name, 1, delta);
    filters::applyFilter(call, src, dst, filter);
}

} // namespace cv::oclfeat
