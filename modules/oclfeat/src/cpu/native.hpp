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

/// Each two neighbouring bytes from `pairs` on, weighted and summed. No weight may exceed 64.
template <int First, int Second>
v_uint16 weighPairs(const uchar* pairs)
{
    const v_uint16 both = v_reinterpret_as_u16(vx_load(pairs));
#if CV_SSSE3 && CV_SIMD_WIDTH <= 32
    const v_uint16 weights = vx_setall_u16(First | Second << 8);
#if CV_AVX2
    return v_uint16(_mm256_maddubs_epi16(both.val, weights.val));
#else
    return v_uint16(_mm_maddubs_epi16(both.val, weights.val));
#endif
#else
#if defined __BYTE_ORDER__ && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    constexpr std::array<ushort, 2> weights{Second, First};
#else
    constexpr std::array<ushort, 2> weights{First, Second};
#endif
    return v_add_wrap(v_mul_wrap(v_and(both, vx_setall_u16(UCHAR_MAX)), vx_setall_u16(weights[0])),
                      v_mul_wrap(v_shr<8>(both), vx_setall_u16(weights[1])));
#endif
}

/// vx_load, for an unaligned vector that is used twice. GCC would otherwise load it for each use.
template <typename Element>
auto loadOnce(const Element* first)
{
#if CV_AVX2 && CV_SIMD_WIDTH == 32
    return decltype(vx_load(first))(_mm256_lddqu_si256(reinterpret_cast<const __m256i*>(first)));
#else
    return vx_load(first);
#endif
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
