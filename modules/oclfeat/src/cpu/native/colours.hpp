// SPDX-License-Identifier: Apache-2.0
// Weighted sums of a pixel's channels, by each processor's shuffle of bytes.
#pragma once

#include "cpu/native/blocks.hpp"

namespace cv::oclfeat::cpu {
OCLFEAT_SIMD_BEGIN

/// The weighted sum of the first three bytes of each of a vector's pixels.
template <int Channels, short First, short Second, short Third>
v_int32 weighColours(const uchar* pixels)
{
#if CV_SSSE3 || (CV_NEON && defined __AARCH64EL__)
    // With three channels, the two halves overlap.
    v_uint8 bytes = vx_load_halves(pixels, pixels + (Channels - 2) * LANES<int>);
    if constexpr (Channels == 3) {
#if CV_SIMD_WIDTH == 64
        bytes.val = _mm512_permutexvar_epi32(
            _mm512_setr_epi32(0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 12, 0, 13, 14, 15, 0), bytes.val);
        bytes.val = _mm512_shuffle_epi8(bytes.val,
                                        _mm512_set4_epi32(0x0b0a09, 0x080706, 0x050403, 0x020100));
#elif CV_AVX2
        bytes.val = _mm256_shuffle_epi8(bytes.val,
                                        _mm256_setr_epi32(0x020100, 0x050403, 0x080706, 0x0b0a09,
                                                          0x060504, 0x090807, 0x0c0b0a, 0x0f0e0d));
#else
        bytes = pickInBlocks(bytes, v_uint8(0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 12, 0, 13, 14, 15, 0));
#endif
    }
    const v_uint16 halves = v_reinterpret_as_u16(bytes);
    const auto weigh = [](const v_uint16& values, short low, short high) {
        return v_dotprod(v_reinterpret_as_s16(values),
                         v_reinterpret_as_s16(vx_setall_s32(low | high << 16)));
    };
    return v_add(weigh(v_and(halves, vx_setall_u16(UCHAR_MAX)), First, Third),
                 weigh(v_shr<8>(halves), Second, 0));
#else
    int sums[LANES<int>];
    for (int& sum : sums) {
        sum = First * pixels[0] + Second * pixels[1] + Third * pixels[2];
        pixels += Channels;
    }
    return vx_load(sums);
#endif
}

OCLFEAT_SIMD_END
} // namespace cv::oclfeat::cpu
