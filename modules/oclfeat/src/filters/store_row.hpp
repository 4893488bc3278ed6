// SPDX-License-Identifier: Apache-2.0
// From a filter's sums to its result: scale, delta, rounding and saturation.
#pragma once

#include "cpu/rows.hpp"
#include "filters/filter_cpu.hpp"

#include <cfloat>
#include <cstring>
#include <limits>

namespace cv::oclfeat::filters {
OCLFEAT_SIMD_BEGIN

template <typename Dst>
Dst roundAndSaturate(double value)
{
    if constexpr (std::is_floating_point_v<Dst>) {
        return static_cast<Dst>(value);
    } else {
        // Unlike cvRound this vectorises, and it saturates beyond the range of int too.
        constexpr double rounder = 1.5 / DBL_EPSILON;
        constexpr double lowest = std::numeric_limits<Dst>::min() + rounder;
        constexpr double highest = std::numeric_limits<Dst>::max() + rounder;
        const double shifted = value + rounder;
        const double above = shifted > lowest ? shifted : lowest;
        const double within = above < highest ? above : highest;
        uint64_t bits = 0;
        std::memcpy(&bits, &within, sizeof bits);
        return static_cast<Dst>(bits);
    }
}

/// Scales in the type Work.
template <typename Work, typename Dst, typename Sum>
void storeOneByOne(const Sum* sums, size_t count, const LinearFilter& filter, Dst* out)
{
    const auto scale = static_cast<Work>(filter.scale);
    const auto delta = static_cast<Work>(filter.delta);
    if (filter.floors) // Only a blur does, whose results are in range.
        for (size_t i = 0; i < count; ++i)
            out[i] = static_cast<Dst>(static_cast<Work>(sums[i]) * scale + delta);
    else
        for (size_t i = 0; i < count; ++i)
            out[i] = roundAndSaturate<Dst>(static_cast<Work>(sums[i]) * scale + delta);
}

/// Sets at least a vector of integers. ints(x) gives those from x on, which are then saturated.
template <typename Dst, typename Ints>
void storePacked(const Ints& ints, size_t count, Dst* out)
{
    const auto shorts = [&](size_t x) { return v_pack(ints(x), ints(x + LANES<int>)); };
    cpu::forBlocks<LANES<Dst>, 1>(count, [&](size_t x, auto) {
        if constexpr (std::is_same_v<Dst, short>)
            v_store(out + x, shorts(x));
        else if constexpr (std::is_same_v<Dst, ushort>)
            v_store(out + x, v_pack_u(ints(x), ints(x + LANES<int>)));
        else
            v_store(out + x, v_pack_u(shorts(x), shorts(x + LANES<short>)));
    });
}

/// storeOneByOne<float>, for at least a vector of results. Whole sums must scale to what fits an
/// int.
template <bool IsPlain, typename Dst, typename Sum>
void storeByFloats(const Sum* sums, size_t count, const LinearFilter& filter, Dst* out)
{
    const v_float32 scale = broadcast(static_cast<float>(filter.scale));
    const v_float32 delta = broadcast(static_cast<float>(filter.delta));
    const v_float32 highest = broadcast<float>(std::numeric_limits<Dst>::max());
    const auto scaled = [&](size_t x) {
        const v_float32 sum = cpu::loadAsFloats(sums + x);
        return IsPlain ? sum : v_add(v_mul(sum, scale), delta);
    };
    // Conversion and packing saturate downwards. x86 turns a NaN into the lowest value, and Arm
    // into 0.
    const auto rounded = [&](size_t x) {
        const v_float32 value = std::is_integral_v<Sum> ? scaled(x) : v_min(highest, scaled(x));
        if constexpr (std::is_same_v<Sum, float> && std::is_same_v<Dst, short> && !CV_SSE2)
            return v_round(v_select(v_not_nan(value), value, broadcast<float>(SHRT_MIN)));
        else
            return v_round(value);
    };
    if constexpr (std::is_same_v<Dst, float>) {
        cpu::forBlocks<LANES<Dst>, 1>(count, [&](size_t x, auto) { v_store(out + x, scaled(x)); });
    } else if constexpr (IsPlain && std::is_same_v<Sum, short> && !std::is_same_v<Dst, ushort>) {
        cpu::forBlocks<LANES<Dst>, 1>(count, [&](size_t x, auto) {
            if constexpr (std::is_same_v<Dst, short>)
                v_store(out + x, vx_load(sums + x));
            else
                v_store(out + x, v_pack_u(vx_load(sums + x), vx_load(sums + x + LANES<short>)));
        });
    } else if (!IsPlain && filter.floors) {
        storePacked([&](size_t x) { return v_trunc(scaled(x)); }, count, out);
    } else {
        storePacked(rounded, count, out);
    }
}

#if CV_SIMD_64F
/// storeOneByOne<double>, for at least a vector of results, or of floats if those are shorter.
template <typename Dst, typename Sum>
void storeByDoubles(const Sum* sums, size_t count, const LinearFilter& filter, Dst* out)
{
    const v_float64 scale = broadcast(filter.scale);
    const v_float64 delta = broadcast(filter.delta);
    const auto scaled = [&](size_t x) {
        const auto halves = cpu::loadAsDoubles(sums + x);
        return std::array{v_add(v_mul(halves[0], scale), delta),
                          v_add(v_mul(halves[1], scale), delta)};
    };
    if constexpr (std::is_floating_point_v<Dst>) {
        cpu::forBlocks<LANES<float>, 1>(count, [&](size_t x, auto) {
            const auto halves = scaled(x);
            if constexpr (std::is_same_v<Dst, float>) {
                v_store(out + x, v_cvt_f32(halves[0], halves[1]));
            } else {
                v_store(out + x, halves[0]);
                v_store(out + x + LANES<double>, halves[1]);
            }
        });
    } else {
        const v_float64 lowest = broadcast<double>(std::numeric_limits<Dst>::min());
        const v_float64 highest = broadcast<double>(std::numeric_limits<Dst>::max());
        const auto within = [&](const v_float64& value) {
            return v_min(highest, v_select(v_gt(value, lowest), value, lowest));
        };
        const auto rounded = [&](size_t x) {
            const auto halves = scaled(x);
            return v_round(within(halves[0]), within(halves[1]));
        };
        const auto floored = [&](size_t x) {
            const auto halves = scaled(x);
            return v_combine_low(v_trunc(halves[0]), v_trunc(halves[1]));
        };
        if (filter.floors)
            storePacked(floored, count, out);
        else
            storePacked(rounded, count, out);
    }
}
#endif

/// Sets row y of the result.
template <typename Sum>
OCLFEAT_FLATTEN void storeRow(const Sum* sums, const LinearFilter& filter, Mat& result, int y)
{
    const size_t count = static_cast<size_t>(result.cols) * result.channels();
    constexpr double largest = sizeof(Sum) == 2 ? 0x1p15 : 0x1p24; // Of a whole sum.
    const bool mayPassInts = std::is_integral_v<Sum> &&
                             largest * std::abs(filter.scale) + std::abs(filter.delta) > 0x1p30;
    cpu::withFilterDepth(result.depth(), [&](auto depth) {
        using Dst = decltype(depth);
        Dst* const out = result.ptr<Dst>(y);
        if constexpr (std::is_same_v<Sum, double> || std::is_same_v<Dst, double>) {
#if CV_SIMD_64F
            if (count >= std::max(LANES<Dst>, LANES<float>))
                return storeByDoubles(sums, count, filter, out);
#endif
            storeOneByOne<double>(sums, count, filter, out);
        } else if (count < LANES<Dst> || mayPassInts) {
            storeOneByOne<float>(sums, count, filter, out);
        } else if (isPlainSum(filter) && !filter.floors) {
            storeByFloats<true>(sums, count, filter, out);
        } else {
            storeByFloats<false>(sums, count, filter, out);
        }
    });
}

OCLFEAT_SIMD_END
} // namespace cv::oclfeat::filters
