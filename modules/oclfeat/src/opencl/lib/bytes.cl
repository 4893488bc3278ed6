// SPDX-License-Identifier: Apache-2.0
// Moves bytes between words. NVIDIA has one instruction for each, which its compiler does not find.
#include "lib/common.cl"

#ifdef __NV_CL_C_VERSION
// Each 4 bits of `choice` pick one of the 8 bytes.
INLINE uint permuteBytes(uint low, uint high, uint choice)
{
    uint word;
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(low), "r"(high), "r"(choice));
    return word;
}
#endif

// The word that starts `bytes` into `low`.
INLINE uint shiftBytes(uint low, uint high, uint bytes)
{
#ifdef __NV_CL_C_VERSION
    return permuteBytes(low, high, 0x3210 + 0x1111 * bytes);
#else
    return low >> bytes * 8 | high << 8 << 24 - bytes * 8;
#endif
}

// The high bytes of the 16-bit halves of two words, in turn.
INLINE uint zipHighBytes(uint even, uint odd)
{
#ifdef __NV_CL_C_VERSION
    return permuteBytes(even, odd, 0x7351);
#else
    return even >> 8 & 0x00ff00ffu | odd & 0xff00ff00u;
#endif
}

// `count` bytes of `word` from `first` on, under the other bytes of `above`, whose own are zero.
INLINE uint pickBytes(uint word, int first, int count, uint above)
{
    if (count == 4)
        return word;
#ifdef __NV_CL_C_VERSION
    if (above != 0)
        return permuteBytes(word, above, (count == 1 ? 0x7650 : 0x7610 + 0x10 * first) + first);
#endif
    return (word >> first * 8 & (1u << count * 8) - 1) | above;
}
