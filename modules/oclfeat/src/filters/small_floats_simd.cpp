// SPDX-License-Identifier: Apache-2.0
// Filters of 3x3 and 5x5 from floats to floats, which go from the source to the result in
// registers. They add in the order of float_sums_simd.cpp, and so give its bits.
#include "cpu/native.hpp"
#include "filters/filter_cpu.hpp"
#include "filters/window_rows.hpp"

namespace cv::oclfeat::filters {
OCLFEAT_SIMD_BEGIN

/// With no Terms the kernel is dense. Zeros, unless it is 0, has a bit for each weight that is 0,
/// and an octal digit for each row of 3x3.
template <int Side, int Terms, int Zeros = 0>
OCLFEAT_FLATTEN int sumSmallRows(const cpu::HostSource& source, const LinearFilter& filter,
                                 Mat& result, Range band)
{
    static constexpr int step = Terms > 0 ? 8 : Side == 3 ? 6 : 4;
    static constexpr int width = Terms > 0 ? Terms : Side;
    v_float32 across[width * Side];
    v_float32 down[Side * width];
    bool hasZeros = false;
    for (int i = 0; i < Side * width; ++i) {
        const auto vectorOf = [&](double weight) {
            hasZeros = hasZeros || static_cast<float>(weight) == 0;
            return broadcast(static_cast<float>(weight));
        };
        down[i] = vectorOf(Terms > 0 ? filter.terms[i % width].down[i / width] : filter.dense[i]);
        if constexpr (Terms > 0)
            across[i] = vectorOf(filter.terms[i / Side].across[i % Side]);
    }

    v_float32 total = vx_setzero_f32();
    const auto sum = [&](const auto& at, const auto& to, auto whole) {
        v_float32 sums[step];
        OCLFEAT_UNROLL
        for (int y = 0; y < step + Side - 1; ++y) {
            if (y < step)
                sums[y] = vx_setzero_f32();
            const auto load = [&](int x) {
                return whole ? cpu::loadOnce(at(y, x)) : broadcast(*at(y, x));
            };
            OCLFEAT_UNROLL
            for (int i = 0; i < width; ++i) {
                v_float32 value = Terms > 0 ? vx_setzero_f32() : load(i);
                OCLFEAT_UNROLL
                for (int x = 0; x < (Terms > 0 ? Side : 0); ++x)
                    value = v_fma(across[i * Side + x], load(x), value);
                OCLFEAT_UNROLL
                for (int tap = 0; tap < Side; ++tap)
                    if (y - tap >= 0 && y - tap < step && (Zeros >> (tap * width + i) & 1) == 0)
                        sums[y - tap] = v_fma(down[tap * width + i], value, sums[y - tap]);
            }
            if (const int done = y - Side + 1; done >= 0) {
                if constexpr (CV_SIMD_WIDTH > 16) { // At this pace the processor's guesses lag.
                    cpu::prefetch(at(y, Side / 2) + 128);
                    cpu::prefetch(to(done) + 128);
                }
                if constexpr (Zeros == 0)
                    total = v_add(total, sums[done]);
                if (whole)
                    v_store(to(done), sums[done]);
                else
                    *to(done) = v_extract_n<0>(sums[done]);
            }
        }
    };
    // A weight of 0 that was not skipped has spread any NaN or infinity under it.
    const auto isSound = [&] { return !hasZeros || v_check_all(v_not_nan(total)); };
    return slideInPlace<Side, step, float, float>(source, result, band, result.channels(), sum,
                                                  isSound);
}

int sumSmallBand(const cpu::HostSource& source, const LinearFilter& filter, Mat& result, Range band)
{
    if (!slidesInPlace(source, filter, result))
        return band.start;
    if (filter.size.width == 3 && !filter.terms.empty())
        return band.start;
    if (filter.size.width == 3) {
        int zeros = 0;
        for (int i = 0; i < 9; ++i)
            zeros |= static_cast<float>(filter.dense[i]) == 0 ? 1 << i : 0;
        // Those of the two derivatives and the two Laplacians.
        return (zeros == 0222   ? sumSmallRows<3, 0, 0222>
                : zeros == 0070 ? sumSmallRows<3, 0, 0070>
                : zeros == 0505 ? sumSmallRows<3, 0, 0505>
                : zeros == 0252 ? sumSmallRows<3, 0, 0252>
                                : sumSmallRows<3, 0>)(source, filter, result, band);
    }
    if (filter.terms.size() == 1)
        return sumSmallRows<5, 1>(source, filter, result, band);
    // More weights than these need 32 registers.
    if constexpr (CV_SIMD_WIDTH == 64)
        return (filter.terms.empty() ? sumSmallRows<5, 0> : sumSmallRows<5, 2>)(source, filter,
                                                                                result, band);
    return band.start;
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(sumSmallBand, AVX512);

#if OCLFEAT_SIMD_LEVEL == 0
int sumSmallFloats(const cpu::HostSource& source, const LinearFilter& filter, Mat& result,
                   Range band)
{
    if (source.whole.depth() != CV_32F || result.depth() != CV_32F || !isPlainSum(filter))
        return band.start;
    return OCLFEAT_SIMD_CALL(sumSmallBand, source, filter, result, band);
}
#endif

} // namespace cv::oclfeat::filters
