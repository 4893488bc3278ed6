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

/// The same in floats, for at least a vector of results. Whole sums must scale to what fits an int.
template <bool IsPlain, typename Dst, typename Sum>
void storeVectors(const Sum* sums, size_t count, const LinearFilter& filter, Dst* out)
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
    const auto shorts = [&](size_t x) {
        if constexpr (IsPlain && std::is_same_v<Sum, short>)
            return vx_load(sums + x);
        else
            return v_pack(rounded(x), rounded(x + LANES<float>));
    };
    cpu::forBlocks<LANES<Dst>, 1>(count, [&](size_t x, auto) {
        if constexpr (std::is_same_v<Dst, float>)
            v_store(out + x, scaled(x));
        else if constexpr (std::is_same_v<Dst, short>)
            v_store(out + x, shorts(x));
        else if constexpr (std::is_same_v<Dst, ushort>)
            v_store(out + x, v_pack_u(rounded(x), rounded(x + LANES<float>)));
        else
            v_store(out + x, v_pack_u(shorts(x), shorts(x + LANES<short>)));
    });
}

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
        if constexpr (std::is_same_v<Sum, double> || std::is_same_v<Dst, double>)
            storeOneByOne<double>(sums, count, filter, out);
        else if (filter.floors || count < LANES<Dst> || mayPassInts)
            storeOneByOne<float>(sums, count, filter, out);
        else if (isPlainSum(filter))
            storeVectors<true>(sums, count, filter, out);
        else
            storeVectors<false>(sums, count, filter, out);
    });
}

OCLFEAT_SIMD_END
} // namespace cv::oclfeat::filters
