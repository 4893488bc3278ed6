// SPDX-License-Identifier: Apache-2.0
#include "filters/linear_filter.hpp"

#include "cpu/planes.hpp"

#include <opencv2/oclfeat/limits.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cv::oclfeat::filters {

void LinearFilter::setProduct(SeparableTerm term)
{
    size = {static_cast<int>(term.across.size()), static_cast<int>(term.down.size())};
    anchor = {size.width / 2, size.height / 2};
    if (size.area() > 9 && std::min(size.width, size.height) > 1) {
        terms = {std::move(term)};
        return;
    }
    dense.reserve(size.area());
    for (const double down : term.down)
        for (const double across : term.across)
            dense.push_back(down * across);
    factors = std::move(term);
}

void LinearFilter::setGain(const char* function, double newScale, double newDelta)
{
    checkFinite(function, "scale", newScale);
    checkFinite(function, "delta", newDelta);
    scale = newScale;
    delta = newDelta;
    if (scale != 0)
        return;
    std::fill(dense.begin(), dense.end(), 0);
    factors.reset();
    for (SeparableTerm& term : terms)
        std::fill(term.down.begin(), term.down.end(), 0);
}

std::vector<double> checkedWeights(const char* function, const char* name, InputArray kernel)
{
    checkImage(function, name, kernel);
    OCLFEAT_REQUIRE(function, kernel.channels() == 1, "%s has %d channels; give it one", name,
                    kernel.channels());
    checkSides(function, name, kernel.size(), 1, MAX_KERNEL_SIZE);
    const Mat given = kernel.getMat();
    std::vector<double> weights(given.total());
    if (given.depth() == CV_32F && given.isContinuous()) // A fifth of convertTo's cost.
        std::copy_n(given.ptr<float>(), weights.size(), weights.begin());
    else
        given.convertTo(Mat(given.dims, given.size.p, CV_64F, weights.data()), CV_64F);
    for (const double weight : weights)
        OCLFEAT_REQUIRE(function, std::abs(weight) <= FLT_MAX,
                        "%s has the weight %g; use finite numbers that fit a float", name, weight);
    return weights;
}

std::vector<double> sobelTaps(int count, int order)
{
    std::vector<double> taps(count);
    taps.front() = 1;
    // Each step adds neighbours or, `order` times, subtracts them.
    for (int step = 0; step < count - 1; ++step)
        for (int i = step + 1; i >= 0; --i)
            taps[i] = (i > 0 ? taps[i - 1] : 0) + (step < order ? -taps[i] : taps[i]);
    return taps;
}

double wholeSize(double value)
{
    return value == std::trunc(value) ? std::abs(value) : HUGE_VAL;
}

double gainOf(const std::vector<double>& weights)
{
    return std::transform_reduce(weights.begin(), weights.end(), 0.0, std::plus(), wholeSize);
}

double wholeGain(const LinearFilter& filter)
{
    double gain = gainOf(filter.dense);
    for (const SeparableTerm& term : filter.terms)
        gain += std::max(gainOf(term.across), 1.0) * std::max(gainOf(term.down), 1.0);
    return gain;
}

double largestWholeSum(const LinearFilter& filter, int sourceDepth)
{
    return sourceDepth > CV_16S ? HUGE_VAL : wholeGain(filter) * (fullScale(sourceDepth) + 1);
}

int wholeSumBits(const LinearFilter& filter, int sourceDepth)
{
    if (filter.toGrey || filter.floors)
        return 0;
    const double largest = largestWholeSum(filter, sourceDepth);
    return largest <= 0x1p24 || largest > 0x1p53         ? 0
           : largest + std::abs(filter.delta) <= INT_MAX ? 32
                                                         : 64;
}

LinearFilter checkedFilter(const char* function, InputArray src, int ddepth, int borderType)
{
    checkImageOrStack(function, "src", src);
    LinearFilter filter;
    filter.depth = ddepth < 0 ? src.depth() : CV_MAT_DEPTH(ddepth);
    OCLFEAT_REQUIRE(function, depthToString(filter.depth)[0] == 'C',
                    "ddepth is %d; use -1 or a depth such as CV_32F", ddepth);
    filter.border = checkedBorder(function, borderType);
    return filter;
}

void applyFilter(Call& call, InputArray src, OutputArray dst, const LinearFilter& filter)
{
    const Input source(src);
    const int type = filter.resultType(source.channels());
    checkDestination(call.name, dst, source.extent(), type);
    const auto onCpu = [&](OutputArray result, const Input& image) {
        filterOnCpu(image, result, filter);
    };
    call.dispatch(
        src.isUMat() || dst.isUMat(), [&] { filterOnDevice(source, dst, filter); },
        [&] { cpu::mapPlanes(dst, source.extent(), type, onCpu, source); });
}

} // namespace cv::oclfeat::filters
