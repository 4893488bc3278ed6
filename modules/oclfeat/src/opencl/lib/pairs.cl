// SPDX-License-Identifier: Apache-2.0
// Two 16-bit numbers in a word.
//
// Every other byte of an image makes such a pair as it lies, in the high halves. The low halves are
// then its neighbours, which change no order between unequal pixels.
#include "lib/common.cl"

PARAMETER(HAS_PAIRS); // One instruction takes the minimum of two pairs.

#if HAS_PAIRS
// The lower or the higher of each half.
INLINE uint pickInPairs(bool lower, uint a, uint b)
{
#ifdef __NV_CL_C_VERSION
    uint picked;
    if (lower)
        asm("min.u16x2 %0, %1, %2;" : "=r"(picked) : "r"(a), "r"(b));
    else
        asm("max.u16x2 %0, %1, %2;" : "=r"(picked) : "r"(a), "r"(b));
    return picked;
#else
    const ushort2 first = as_ushort2(a), second = as_ushort2(b);
    return as_uint(lower ? min(first, second) : max(first, second));
#endif
}
#endif
