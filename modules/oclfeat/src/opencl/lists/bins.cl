// SPDX-License-Identifier: Apache-2.0
// Fills and searches the bins of shared/bins.h, stored as the list heads followed by the points.
//
// The includer defines a type Nearness and isNear(a, b, nearness).
#include "shared/bins.h"

INLINE __global float4* binnedPoints(__global int* heads, Bins bins)
{
    return (__global float4*)(heads + bins.lists);
}

// Empties the bins. One whole group must call it, and a barrier must follow.
INLINE void clearBins(__global int* heads, Bins bins)
{
    NO_UNROLL
    for (uint i = get_local_id(0); i < bins.lists / 4; i += get_local_size(0))
        ((__global int4*)heads)[i] = 0;
}

// Adds a point. `number` is its unique index, from 0.
INLINE void addToBins(__global int* heads, Bins bins, float2 at, int number)
{
    const int next = atomic_xchg(&heads[listAround(bins, at.x, at.y, 4)], number + 1);
    binnedPoints(heads, bins)[number] = (float4)(at.x, at.y, as_float(next), 0);
}

INLINE bool isNearBinned(__global int* heads, Bins bins, float2 at, Nearness nearness)
{
    int next[9], any = 0;
    UNROLL
    for (int n = 0; n < 9; ++n) {
        next[n] = ((volatile __global int*)heads)[listAround(bins, at.x, at.y, n)];
        any = max(any, next[n]);
    }
    bool near = false;
    while (any && !near) {
        const int spare = any; // An ended list reloads another's point, so that the loads overlap.
        any = 0;
        UNROLL
        LONG_LOOP (batch, 9 / BINS_TOGETHER) {
            int* const links = next + batch * BINS_TOGETHER;
            float4 points[BINS_TOGETHER];
            UNROLL
            for (int n = 0; n < BINS_TOGETHER; ++n)
                points[n] = binnedPoints(heads, bins)[(links[n] ? links[n] : spare) - 1];
            UNROLL
            LONG_LOOP (n, BINS_TOGETHER) {
                near |= isNear(at, points[n].xy, nearness);
                links[n] = links[n] ? as_int(points[n].z) : 0;
                any = max(any, links[n]);
            }
        }
    }
    return near;
}
