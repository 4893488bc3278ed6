// SPDX-License-Identifier: Apache-2.0
// What the universal intrinsics lack. Each helper has a portable form, and only this file names
// the instructions of a processor.
#pragma once

#include "cpu/simd.hpp"

namespace cv::oclfeat::cpu {
OCLFEAT_SIMD_BEGIN

/// Writes first[0], second[0], first[1] and so on, for eight bytes of each.
inline void interleaveEight(const uchar* first, const uchar* second, short* to)
{
#if CV_AVX2
    const __m128i bytes = _mm_unpacklo_epi8(v_load_low(first).val, v_load_low(second).val);
    v_store(to, v_int16x16(_mm256_cvtepu8_epi16(bytes)));
#else
    v_store_interleave(to, v_reinterpret_as_s16(v_load_expand(first)),
                       v_reinterpret_as_s16(v_load_expand(second)));
#endif
}

// For work that comes eight ints or floats at a time: vectors of up to 256 bits, one or two of
// which hold the eight.
#if CV_AVX2
#define OCLFEAT_UP_TO_256(name) v256_##name
#else
#define OCLFEAT_UP_TO_256(name) v_##name
#endif

/// Lanes 0 to 3, or 4 to 7, of the eight.
template <int Half, typename Vector, size_t Count>
auto halfOf(const Vector (&eight)[Count])
{
#if CV_AVX2
    const __m256i bits = v_reinterpret_as_s32(eight[0]).val;
    const v_int32x4 half(Half == 0 ? _mm256_castsi256_si128(bits)
                                   : _mm256_extracti128_si256(bits, 1));
    if constexpr (std::is_same_v<Vector, v_int32x8>)
        return half;
    else
        return v_reinterpret_as_f32(half);
#else
    return eight[Half];
#endif
}

OCLFEAT_SIMD_END
} // namespace cv::oclfeat::cpu
