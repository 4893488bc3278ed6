// SPDX-License-Identifier: Apache-2.0
// What the universal intrinsics lack. Only this file and those in native/ name the instructions of
// a processor, and each of their helpers has a portable form.
#pragma once

#include "cpu/simd.hpp"

// An x86 intrinsic at this level's width.
#if CV_SIMD_WIDTH == 64
#define OCLFEAT_X86(name) _mm512_##name
#elif CV_SIMD_WIDTH == 32
#define OCLFEAT_X86(name) _mm256_##name
#else
#define OCLFEAT_X86(name) _mm_##name
#endif

namespace cv::oclfeat::cpu {
OCLFEAT_SIMD_BEGIN

/// vx_load, for an unaligned vector that is used twice. GCC would otherwise load it for each use.
template <typename Element>
auto loadOnce(const Element* first)
{
    auto values = vx_load(first);
#if CV_AVX2 && defined __GNUC__ && !defined __clang__
    __asm__("" : "+v"(values.val));
#endif
    return values;
}

// For work that comes eight ints or floats at a time: vectors of up to 256 bits, one or two of
// which hold the eight.
#if CV_AVX2
#define OCLFEAT_UP_TO_256(name) v256_##name
#else
#define OCLFEAT_UP_TO_256(name) v_##name
#endif

/// Returns the sum of the lanes of each of four such vectors.
template <typename Ints>
v_int32x4 sumsOfFour(const Ints& a, const Ints& b, const Ints& c, const Ints& d)
{
#if CV_AVX2
    const __m256i ab =
        _mm256_add_epi32(_mm256_unpacklo_epi32(a.val, b.val), _mm256_unpackhi_epi32(a.val, b.val));
    const __m256i cd =
        _mm256_add_epi32(_mm256_unpacklo_epi32(c.val, d.val), _mm256_unpackhi_epi32(c.val, d.val));
    const __m256i sums =
        _mm256_add_epi32(_mm256_unpacklo_epi64(ab, cd), _mm256_unpackhi_epi64(ab, cd));
    return v_int32x4(
        _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1)));
#else
    Ints first, second, third, fourth;
    v_transpose4x4(a, b, c, d, first, second, third, fourth);
    return v_add(v_add(first, second), v_add(third, fourth));
#endif
}

OCLFEAT_SIMD_END
} // namespace cv::oclfeat::cpu
