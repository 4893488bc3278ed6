// SPDX-License-Identifier: Apache-2.0
// The greedy distance rule of goodFeaturesToTrack, exactly, by one group.
//
// It takes the sorted peaks a groupful at a time. Those near a corner of an earlier batch are found
// through a grid of linked lists. Within a batch, a peak is accepted once no stronger peak near it
// is accepted or undecided, which is the answer that going one by one gives.
#include "lib/group.cl"
#include "lib/list.cl"
#include "lib/peak_state.cl"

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

// Corners conflict at a squared distance up to `nearSquared`. The grid's zeroed heads follow
// `state`. The list's note is 0 if the answer is complete, and otherwise a capacity that holds
// every eligible peak.
__kernel void spaceOut(__global const ulong* keys, __global PeakState* state, Grid grid,
                       long nearSquared, __global int* links, __global List* list, int wanted)
{
    __local int2 points[MAX_GROUP];
    __local uint undecided[WORDS], accepted[WORDS];
    const int me = get_local_id(0), size = get_local_size(0), count = state->gathered;
    __global int* heads = (__global int*)(state + 1);
    const uint myBit = 1u << me % 32;
    int total = 0;

    for (int first = 0; first < count && total < wanted; first += size) {
        const uint index = (uint)keys[min(first + me, count - 1)];
        const int2 at = (int2)(index % grid.imageCols, index / grid.imageCols);
        for (int w = me; w < WORDS; w += size)
            undecided[w] = accepted[w] = 0;
        points[me] = at;
        barrier(CLK_LOCAL_MEM_FENCE);

        bool isOpen = first + me < count &&
                      !isNearEarlier(at, nearSquared, grid, heads, links, ENTRIES(list));
        if (isOpen)
            atomic_or(&undecided[me / 32], myBit);
        uint rivals[WORDS];
        UNROLL
        for (int w = 0; w < WORDS; ++w) {
            rivals[w] = 0;
            if (isOpen && w * 32 < me) {
                for (int b = 0; b < 32; ++b)
                    rivals[w] |= (uint)isNear(at, points[(w * 32 + b) & (size - 1)], nearSquared)
                                 << b;
                rivals[w] &= bitsBefore(me, w);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);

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

        int place = total;
        UNROLL
        for (int w = 0; w < WORDS; ++w) {
            place += popcount(accepted[w] & bitsBefore(me, w));
            total += popcount(accepted[w]);
        }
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
