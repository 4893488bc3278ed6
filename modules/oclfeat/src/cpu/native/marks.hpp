// SPDX-License-Identifier: Apache-2.0
// What the universal intrinsics lack for finding the few lanes that pass a test.
#pragma once

#include "cpu/simd.hpp"

namespace cv::oclfeat::cpu {
OCLFEAT_SIMD_BEGIN

/// Returns the index of the lowest set bit, of which there must be one.
inline int lowestMark(uint64 marks)
{
#if defined __GNUC__ || defined __clang__
    return __builtin_ctzll(marks);
#else
    const auto low = static_cast<unsigned>(marks);
    return static_cast<int>(low != 0 ? trailingZeros32(low)
                                     : 32 + trailingZeros32(static_cast<unsigned>(marks >> 32U)));
#endif
}

/// Returns a bit for each lane of a comparison's result.
template <typename Vector>
uint64 marksOf(const Vector& passed)
{
    const auto marks = v_signmask(passed);
    return static_cast<std::make_unsigned_t<decltype(marks)>>(marks);
}

/// Whether any lane of `values` exceeds that of `limits`. Both have unsigned lanes.
template <typename Vector>
bool anyExceeds(const Vector& values, const Vector& limits)
{
    const Vector excess = v_sub(values, limits);
#if CV_NEON && defined __aarch64__
    const uint32x4_t words = v_reinterpret_as_u32(excess).val;
    return vgetq_lane_u64(vreinterpretq_u64_u32(vpmaxq_u32(words, words)), 0) != 0;
#elif CV_AVX512_SKX
    return _mm512_test_epi32_mask(excess.val, excess.val) != 0;
#else
    return v_check_any(v_add(v_reinterpret_as_u8(excess), vx_setall_u8(SCHAR_MAX)));
#endif
}

OCLFEAT_SIMD_END
} // namespace cv::oclfeat::cpu
