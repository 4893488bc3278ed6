// SPDX-License-Identifier: Apache-2.0
// Cooperation in a one-dimensional group whose size is a power of two, at most MAX_GROUP.
#include "shared/group.h"

// Returns the exclusive prefix sum of `value` over the group. Every work-item must call it.
// Afterwards the last work-item's element of `shared` holds the total.
INLINE int sumBefore(int value, __local int* shared)
{
    const int me = get_local_id(0);
    int sum = value;
    shared[me] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int distance = 1; distance < (int)get_local_size(0); distance *= 4) {
        UNROLL
        for (int n = 1; n < 4; ++n)
            sum += me >= n * distance ? shared[me - n * distance] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        shared[me] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return sum - value;
}

// Returns how many of the first `count` keys are greater than `key`.
INLINE int rankAmong(ulong key, __local const ulong* keys, int count)
{
    int rank = 0;
    UNROLL_BY_FOUR
    for (int i = 0; i < count; ++i)
        rank += keys[i] > key;
    return rank;
}

// Clears the lowest set bit and returns its position.
INLINE int takeBit(uint* bits)
{
    const uint lowest = *bits & -*bits;
    *bits ^= lowest;
    return 31 - clz(lowest);
}
