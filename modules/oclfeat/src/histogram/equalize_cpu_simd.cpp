// SPDX-License-Identifier: Apache-2.0
// equalizeHist on the CPU.
#include "cpu/native/bytes.hpp"
#include "histogram/counting.hpp"

#include <numeric>

namespace cv::oclfeat::histogram {
OCLFEAT_SIMD_BEGIN

using ByteHistogram = std::array<int, shared::BYTE_BINS>;

/// `sums` counts each level's pixels together with the darker ones, and `darkest` those of the
/// lowest level that occurs.
std::array<uchar, shared::BYTE_BINS> equalizedLevels(const ByteHistogram& sums, int darkest)
{
    std::array<uchar, shared::BYTE_BINS> levels{};
    const v_float32 scale = vx_setall_f32(UCHAR_MAX / static_cast<float>(sums.back() - darkest));
    const auto levelsFrom = [&](int bin) {
        const v_int32 others = v_sub(vx_load(&sums[bin]), vx_setall_s32(darkest));
        return v_mul(v_cvt_f32(others), scale);
    };
    for (int bin = 0; bin < shared::BYTE_BINS; bin += LANES<short>)
        storeLevels(&levels[bin], levelsFrom(bin), levelsFrom(bin + LANES<int>));
    return levels;
}

void equalizeWhole(const Mat& src, Mat& dst)
{
    const cpu::Bands bands(src.size(), 0);
    std::vector<ByteHistogram> parts(bands.count());
    bands.run([&](int band, Range rows) {
        const Mat pixels = src.rowRange(rows).reshape(1, src.isContinuous() ? 1 : 0);
        countBytes(pixels, {Point(), pixels.size()}, parts[band].data());
    });
    ByteHistogram sums{};
    for (const ByteHistogram& part : parts)
        std::transform(part.begin(), part.end(), sums.begin(), sums.begin(), std::plus<>());
    std::partial_sum(sums.begin(), sums.end(), sums.begin());

    const int darkest = *std::upper_bound(sums.begin(), sums.end(), 0);
    if (darkest == sums.back()) { // A flat image stays as it is.
        src.copyTo(dst);
        return;
    }
    const cpu::ByteTable table(equalizedLevels(sums, darkest));
    bands.run([&](int, Range rows) {
        const int together = src.isContinuous() && dst.isContinuous() ? rows.size() : 1;
        for (int y = rows.start; y < rows.end; y += together)
            table.apply(src.ptr(y), together * src.cols, dst.ptr(y));
    });
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(equalizeWhole, AVX512);

#if OCLFEAT_SIMD_LEVEL == 0
void equalizeOnCpu(const Spec& spec, const Mat& src, Mat& dst)
{
    if (spec.isAdaptive)
        claheOnCpu(spec, src, dst);
    else
        OCLFEAT_SIMD_CALL(equalizeWhole, src, dst);
}
#endif

} // namespace cv::oclfeat::histogram
