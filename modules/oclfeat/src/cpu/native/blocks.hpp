// SPDX-License-Identifier: Apache-2.0
// What the universal intrinsics lack for work on pixels from scattered places. A *block* is 16
// bytes of a vector.
#pragma once

#include "cpu/native.hpp"

namespace cv::oclfeat::cpu {
OCLFEAT_SIMD_BEGIN

/// Returns the vector whose block i is the 16 bytes at start(i).
template <typename Start>
auto loadBlocks(const Start& start)
{
#if CV_SIMD_WIDTH == 16
    return vx_load(start(0));
#elif CV_SIMD_WIDTH == 32
    return vx_load_halves(start(0), start(1));
#else
    using Element = std::decay_t<decltype(*start(0))>;
    Element blocks[LANES<Element>];
    for (int i = 0; i < CV_SIMD_WIDTH / 16; ++i)
        v_store(blocks + i * 16 / sizeof(Element), v_load(start(i)));
    return vx_load(blocks);
#endif
}

/// Replaces each index, which must be under 16, with that byte of the same block of `bytes`. x86
/// reads only an index's low four bits. It and 64-bit Arm give 0 for one from 128 on.
inline v_uint8 pickInBlocks(const v_uint8& bytes, const v_uint8& indices)
{
#if CV_SSSE3
    return v_uint8(OCLFEAT_X86(shuffle_epi8)(bytes.val, indices.val));
#elif CV_NEON && defined __aarch64__
    return v_uint8(vqtbl1q_u8(bytes.val, indices.val));
#else
    uchar from[LANES<uchar>];
    uchar picked[LANES<uchar>];
    v_store(from, bytes);
    v_store(picked, indices);
    for (int i = 0; i < LANES<uchar>; ++i)
        picked[i] = from[i / 16 * 16 + picked[i]];
    return vx_load(picked);
#endif
}

/// Multiplies the lanes, and adds each two neighbouring products. The sums must fit.
inline v_int16 dotPairs(const v_uint8& a, const v_int8& b)
{
#if CV_SSSE3
    return v_int16(OCLFEAT_X86(maddubs_epi16)(a.val, b.val));
#else
    const v_uint16 as = v_reinterpret_as_u16(a);
    const v_int16 bs = v_reinterpret_as_s16(b);
    return v_add_wrap(v_mul_wrap(v_reinterpret_as_s16(v_and(as, vx_setall_u16(UCHAR_MAX))),
                                 v_shr<8>(v_shl<8>(bs))),
                      v_mul_wrap(v_reinterpret_as_s16(v_shr<8>(as)), v_shr<8>(bs)));
#endif
}

/// Returns in each block the sums of that block's lanes in a, b, c and d.
inline v_int32 sumsInBlocks(const v_int32& a, const v_int32& b, const v_int32& c, const v_int32& d)
{
#if CV_NEON && defined __aarch64__
    return v_int32(vpaddq_s32(vpaddq_s32(a.val, b.val), vpaddq_s32(c.val, d.val)));
#else
    v_int32 first, second, third, fourth;
    v_transpose4x4(a, b, c, d, first, second, third, fourth);
    return v_add(v_add(first, second), v_add(third, fourth));
#endif
}

OCLFEAT_SIMD_END
} // namespace cv::oclfeat::cpu
