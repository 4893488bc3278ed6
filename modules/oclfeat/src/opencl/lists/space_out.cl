// SPDX-License-Identifier: Apache-2.0
// The greedy distance rule of goodFeaturesToTrack, exactly, by one group.
//
// It takes the sorted peaks a groupful at a time. Those near a corner of an earlier batch are found
// through a grid of linked lists. Within a batch, a peak is accepted once no stronger peak near it
// is accepted or undecided, which is the answer that going one by one gives.
#include "detectors/peak_state.cl"
#include "lib/group.cl"
#include "lib/list.cl"

#define WORDS (MAX_GROUP / 32)

typedef struct {
    int imageCols;
    int cellSide; // At least the distance, so a conflict lies in the 3x3 cells around.
    int cols, rows;
} Grid;

INLINE bool isNear(int2 a, int2 b, long nearSquared)
{
    const int2 d = a - b;
    return (long)d.x * d.x + (long)d.y * d.y <= nearSquared;
}

// `heads` and `links` hold a corner's place in the list plus 1, or 0 at the end.
INLINE bool isNearEarlier(int2 at, long nearSquared, Grid grid, volatile __global const int* heads,
                          __global const int* links, __global const uint2* corners)
{
    int next[9], any = 0;
    UNROLL
    for (int n = 0; n < 9; ++n) {
        const int x = at.x / grid.cellSide + n % 3 - 1, y = at.y / grid.cellSide + n / 3 - 1;
        next[n] = x >= 0 && x < grid.cols && y >= 0 && y < grid.rows ? heads[y * grid.cols + x] : 0;
        any |= next[n];
    }
    bool near = false;
    while (any && !near) {
        any = 0;
        UNROLL
        for (int n = 0; n < 9; ++n) {
            const int place = max(next[n] - 1, 0); // Loading in any case lets the nine overlap.
            near |= (next[n] != 0) & isNear(at, as_int2(corners[place]), nearSquared);
            next[n] = links[place] & -(next[n] != 0);
            any |= next[n];
        }
    }
    return near;
}

INLINE uint bitsBefore(int me, int word)
{
    return word < me / 32 ? ~0u : word == me / 32 ? (1u << me % 32) - 1 : 0;
}

INLINE int countBefore(int me, __local const uint* words)
{
    int count = 0;
    UNROLL
    for (int w = 0; w < WORDS; ++w)
        count += popcount(words[w] & bitsBefore(me, w));
    return count;
}

// Corners conflict at a squared distance up to `nearSquared`. The grid's zeroed heads follow
// `state`. The list's note is 0 if the answer is complete, and otherwise a capacity that holds
// every eligible peak.
__kernel void spaceOut(__global const ulong* keys, __global PeakState* state, Grid grid,
                       long nearSquared, __global int* links, __global List* list, int wanted)
{
    __local int2 points[MAX_GROUP];
    __local uint unhindered[WORDS], undecided[WORDS], accepted[WORDS];
    const int me = get_local_id(0), size = get_local_size(0), count = state->gathered;
    __global int* heads = (__global int*)(state + 1);
    const uint myBit = 1u << me % 32;
    int total = 0;
    for (int w = me; w < WORDS; w += size)
        unhindered[w] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int first = 0; first < count && total < wanted; first += size) {
        const uint index = (uint)keys[min(first + me, count - 1)];
        const int2 peak = (int2)(index % grid.imageCols, index / grid.imageCols);
        const bool isUnhindered = first + me < count && !isNearEarlier(peak, nearSquared, grid,
                                                                       heads, links, ENTRIES(list));
        if (isUnhindered)
            atomic_or(&unhindered[me / 32], myBit);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

        // The rest close ranks, since the next step compares every pair.
        const int contenders = countBefore(size, unhindered);
        if (isUnhindered)
            points[countBefore(me, unhindered)] = peak;
        for (int w = me; w < WORDS; w += size) {
            undecided[w] = bitsBefore(contenders, w);
            accepted[w] = 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        unhindered[me / 32] = 0; // By every work-item: PoCL 3.1 miscompiles a condition here.
        bool isOpen = me < contenders;
        const int2 at = isOpen ? points[me] : peak;
        uint rivals[WORDS];
        UNROLL
        for (int w = 0; w < WORDS; ++w) {
            rivals[w] = 0;
            if (isOpen && w * 32 < me) {
                for (int b = 0; b < 32; ++b)
                    rivals[w] |= (uint)isNear(at, points[min(w * 32 + b, me)], nearSquared) << b;
                rivals[w] &= bitsBefore(me, w);
            }
        }

        bool isAccepted = false;
        uint anyUndecided;
        do {
            uint lost = 0, waiting = 0;
            anyUndecided = 0;
            UNROLL
            for (int w = 0; w < WORDS; ++w) {
                lost |= rivals[w] & accepted[w];
                waiting |= rivals[w] & undecided[w];
                anyUndecided |= undecided[w];
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            if (isOpen && (lost || !waiting)) {
                isOpen = false;
                isAccepted = !lost;
                atomic_and(&undecided[me / 32], ~myBit);
                if (isAccepted)
                    atomic_or(&accepted[me / 32], myBit);
            }
            barrier(CLK_LOCAL_MEM_FENCE);
        } while (anyUndecided);

        const int place = total + countBefore(me, accepted);
        total += countBefore(size, accepted);
        if (isAccepted && place < wanted) {
            const int cell = at.y / grid.cellSide * grid.cols + at.x / grid.cellSide;
            ENTRIES(list)[place] = as_uint2(at);
            links[place] = atomic_xchg(&heads[cell], place + 1);
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }

    if (me == 0) {
        list->count = min(total, wanted);
        list->note = total < wanted && state->isPartial ? state->eligible : 0;
    }
}
