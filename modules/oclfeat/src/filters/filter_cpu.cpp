// SPDX-License-Identifier: Apache-2.0
// Chooses how the CPU sums a linear filter.
#include "filters/filter_cpu.hpp"

#include "filters/fourier_cpu.hpp"

namespace cv::oclfeat::filters {
namespace {

/// Past this many terms a sum of floats can drift by more than 1e-5.
constexpr size_t MAX_FLOAT_TAPS = 400;

bool isInteger(int depth)
{
#ifdef CV_IS_INT_TYPE // OpenCV 5 has more depths of both kinds.
    return CV_IS_INT_TYPE(depth);
#else
    return depth <= CV_32S;
#endif
}

size_t tapsOf(const LinearFilter& filter)
{
    return filter.dense.size() - std::count(filter.dense.begin(), filter.dense.end(), 0.0) +
           filter.terms.size() * (filter.size.width + filter.size.height);
}

/// Returns an equivalent filter that takes less time, if there is one.
std::optional<LinearFilter> quickerThan(const LinearFilter& filter, const Mat& source)
{
    std::optional<LinearFilter> quicker;
    if (filter.factors && source.depth() == CV_8U && wholeGain(filter) < HUGE_VAL &&
        !suitsIntegers(filter)) {
        quicker = filter;
        quicker->terms = {*filter.factors};
        quicker->dense.clear();
    }
    if (filter.size.width > 2 * source.cols + 1 || filter.size.height > 2 * source.rows + 1)
        quicker = foldedInto(source.size(), quicker.value_or(filter));
    return quicker;
}

/// Relative to a fused multiply-add of floats, in which Fourier gives its cost.
double costOfTap(bool needsDoubles)
{
    const bool fuses = checkHardwareSupport(CV_CPU_FMA3) || checkHardwareSupport(CV_CPU_NEON);
    return (needsDoubles ? 2 : 1) * (fuses ? 1 : 2);
}

/// Both images have usual depths. `hasIntegers` says whether the caller's image had an integer one.
void correlate(const cpu::HostSource& source, bool hasIntegers, const LinearFilter& given,
               Mat& result)
{
    const int depth = source.whole.depth();
    if (given.toGrey) {
        sumEnergy(source, given, result);
        return;
    }
    if (depth == CV_8U && sumIfBinomial(source, given, result))
        return;
    const std::optional<LinearFilter> quicker = quickerThan(given, source.whole);
    const LinearFilter& filter = quicker ? *quicker : given;
    if (depth == CV_8U && suitsIntegers(filter)) {
        sumInIntegers(source, filter, result);
        return;
    }
    const bool needsDoubles = depth == CV_64F || result.depth() == CV_64F ||
                              tapsOf(given) > MAX_FLOAT_TAPS || wholeSumBits(given, depth) > 0;
    if (const size_t taps = tapsOf(filter); !filter.dense.empty() && taps >= Fourier::FEWEST_TAPS) {
        const Fourier fourier(source, hasIntegers, filter, result.size());
        if (fourier.tapsOfEqualCost() < static_cast<double>(taps) * costOfTap(needsDoubles)) {
            fourier.run([&](Rect tile, Mat& sums) { storeSums(sums, filter, result(tile)); });
            return;
        }
    }
    if (!sumIfSmall(source, filter, result, needsDoubles))
        sumInFloats(source, filter, result, needsDoubles);
}

} // namespace

void filterOnCpu(const Input& source, OutputArray dst, const LinearFilter& filter)
{
    cpu::HostSource src(source.host(), filter.border);
    const bool hasIntegers = isInteger(source.depth());
    // Any other depth goes through doubles.
    if (!isUsualDepth(source.depth())) {
        src.crop(source.size(), std::max(filter.size.width, filter.size.height));
        src.whole.convertTo(src.whole, CV_64F);
    }
    cpu::HostOutput output(dst, source.size(), filter.resultType(source.channels()), {&src.whole});
    if (isUsualDepth(filter.depth)) {
        correlate(src, hasIntegers, filter, output.mat());
    } else {
        Mat sums(source.size(), CV_64FC(source.channels()));
        correlate(src, hasIntegers, filter, sums);
        if (filter.depth <= CV_32S) // convertTo saturates only what fits an int.
            for (double& sum : Mat_<double>(sums.reshape(1)))
                sum = std::clamp<double>(sum, INT_MIN, INT_MAX);
        sums.convertTo(output.mat(), filter.depth);
    }
    output.commit();
}

} // namespace cv::oclfeat::filters
