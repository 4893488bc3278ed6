// SPDX-License-Identifier: Apache-2.0
// Binomial sums of neighbouring pixels. A vector of wider lanes holds those of every second one.
#pragma once

#include "cpu/native/blocks.hpp"

namespace cv::oclfeat::cpu {
OCLFEAT_SIMD_BEGIN

#if CV_SSSE3
template <int First, int Second>
v_uint16 weighBytePairs(const uchar* pairs)
{
    return v_reinterpret_as_u16(
        dotPairs(vx_load(pairs), v_reinterpret_as_s8(vx_setall_u16(First | Second << 8))));
}
#endif

/// The sum of each two bytes from `pairs` on.
inline v_uint16 sumsOfPairs(const uchar* pairs)
{
#if CV_SSSE3
    return weighBytePairs<1, 1>(pairs);
#elif CV_NEON
    return v_uint16(vpaddlq_u8(vld1q_u8(pairs)));
#else
    const v_uint16 both = v_reinterpret_as_u16(vx_load(pairs));
    return v_add_wrap(v_and(both, vx_setall_u16(UCHAR_MAX)), v_shr<8>(both));
#endif
}

/// The weights 1 4 6 4 1, times 2^Shift, from every second byte on. Reads no byte beyond them.
template <int Shift = 0>
v_uint16 binomialsOfFive(const uchar* first)
{
#if CV_SSSE3
    return v_add_wrap(v_add_wrap(weighBytePairs<1 << Shift, 4 << Shift>(first),
                                 weighBytePairs<6 << Shift, 4 << Shift>(first + 2)),
                      weighBytePairs<0, 1 << Shift>(first + 3));
#else
    const v_uint16 inner = v_add_wrap(sumsOfPairs(first + 1), sumsOfPairs(first + 2));
    const v_uint16 outer = v_add_wrap(sumsOfPairs(first), sumsOfPairs(first + 3));
    return v_shl<Shift>(v_add_wrap(outer, v_mul_wrap(inner, vx_setall_u16(3))));
#endif
}

/// One weight in the even lanes, and another in the odd ones.
inline v_int16 inTurn(int even, int odd)
{
    v_int16 weights, rest;
    v_zip(broadcast(static_cast<short>(even)), broadcast(static_cast<short>(odd)), weights, rest);
    return weights;
}

/// binomialsOfFive for 16 bits. Unsigned pixels are taken for 32768 less than they are.
template <int Shift = 0, typename Pixel>
v_int32 binomialsOfFive(const Pixel* first)
{
    const auto weighed = [first](int x, int even, int odd) {
        const v_int16 pairs = v_reinterpret_as_s16(vx_load(first + x));
        const v_int16 weights = inTurn(even << Shift, odd << Shift);
        return v_dotprod(std::is_signed_v<Pixel> ? pairs : v_xor(pairs, broadcast<short>(SHRT_MIN)),
                         weights);
    };
    return v_add(v_add(weighed(0, 1, 4), weighed(2, 6, 4)), weighed(3, 0, 1));
}

/// Whether two binomialsOfFive are quicker than the same sums of widened pixels.
constexpr bool PAIRS_ARE_QUICKER = !CV_NEON;

/// Whether dotPairs is one instruction.
constexpr bool MULTIPLIES_BYTE_PAIRS = CV_SSSE3;

/// Pairs each lane of `a` with that of `b`, in the order that packPaired undoes.
inline void pairLanes(const v_int16& a, const v_int16& b, v_int16& low, v_int16& high)
{
#if CV_AVX2
    low.val = OCLFEAT_X86(unpacklo_epi16)(a.val, b.val);
    high.val = OCLFEAT_X86(unpackhi_epi16)(a.val, b.val);
#else
    v_zip(a, b, low, high);
#endif
}

inline v_int16 packPaired(const v_int32& low, const v_int32& high)
{
#if CV_AVX2
    return v_int16(OCLFEAT_X86(packs_epi32)(low.val, high.val));
#else
    return v_pack(low, high);
#endif
}

/// The upper byte of even[0], odd[0], even[1] and so on.
inline v_uint8 upperBytes(const v_uint16& even, const v_uint16& odd)
{
#if defined __BYTE_ORDER__ && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    return v_reinterpret_as_u8(v_or(v_shr<8>(odd), v_and(even, vx_setall_u16(0xff00))));
#else
    return v_reinterpret_as_u8(v_or(v_shr<8>(even), v_and(odd, vx_setall_u16(0xff00))));
#endif
}

OCLFEAT_SIMD_END
} // namespace cv::oclfeat::cpu
