// SPDX-License-Identifier: Apache-2.0
// What the universal intrinsics lack. Each helper has a portable form, and only this file names
// the instructions of a processor.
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

/// Returns eight bytes as shorts and, where such a vector has room, the eight that lie `apart`
/// later.
inline auto loadEights(const uchar* first, [[maybe_unused]] ptrdiff_t apart)
{
#if CV_AVX2
    return v_int16x16(_mm256_cvtepu8_epi16(v_load_halves(first, first + apart).val));
#else
    return v_reinterpret_as_s16(v_load_expand(first));
#endif
}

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
