// SPDX-License-Identifier: Apache-2.0
// The 1 4 6 4 1 filter of the pyramids, applied across and then down.
#include "lib/source.cl"

#if SRC_DEPTH == DEPTH_32F
typedef float Sum;
#else
typedef int Sum;
#endif

INLINE Sum binomial(Sum a, Sum b, Sum c, Sum d, Sum e)
{
    return (a + e) + 4 * (b + d) + 6 * c;
}

// `rounding` is 128 to round and 0 to truncate.
INLINE Sum normalize256(Sum sum, int rounding)
{
#if SRC_DEPTH == DEPTH_32F
    return sum * (1.0f / 256);
#else
    return (sum + rounding) >> 8;
#endif
}
