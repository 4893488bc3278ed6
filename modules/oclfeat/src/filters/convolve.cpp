// SPDX-License-Identifier: Apache-2.0
#include "filters/linear_filter.hpp"

#include <opencv2/core/utils/trace.hpp>
#include <opencv2/oclfeat/filters.hpp>
#include <opencv2/oclfeat/limits.hpp>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>
#include <optional>

namespace cv::oclfeat {
namespace {

using filters::SeparableTerm;

std::vector<double> checkedWeights(const char* function, InputArray kernel)
{
    checkImage(function, "kernel", kernel);
    OCLFEAT_REQUIRE(function, kernel.channels() == 1, "kernel has %d channels; give it one",
                    kernel.channels());
    checkRange(function, "the kernel's width", kernel.cols(), 1, MAX_KERNEL_SIZE);
    checkRange(function, "the kernel's height", kernel.rows(), 1, MAX_KERNEL_SIZE);
    const Mat given = kernel.getMat();
    std::vector<double> weights(given.total());
    given.convertTo(Mat(given.dims, given.size.p, CV_64F, weights.data()), CV_64F);
    for (const double weight : weights)
        checkFinite(function, "a weight of the kernel", weight);
    return weights;
}

/// What to divide a row by so that it stays whole if it is, which keeps integer filters exact.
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

/// The row and column whose product is the kernel, to within the rounding of its own weights.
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
    checkFinite(call.name, "delta", delta);
    filter.dense = checkedWeights(call.name, kernel);
    filter.size = kernel.size();
    filter.anchor = checkedAnchor(call.name, anchor, filter.size);
    filter.delta = delta;

    // Up to 5x5 memory is the limit either way, and one program then serves all weights.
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

} // namespace cv::oclfeat
