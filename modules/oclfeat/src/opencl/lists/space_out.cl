// SPDX-License-Identifier: Apache-2.0
// The greedy distance rule, exactly, by one group: corners are taken in their order, and one that
// is too close to one already taken is passed over.
//
// It takes a groupful at a time. Those near a corner of an earlier groupful are found through bins.
// Among the rest, a corner is accepted once no earlier one near it is accepted or undecided, which
// is the answer that going one by one gives.
#include "lib/group.cl"
#include "shared/corner.h"
#include "shared/distance.h"
#include "shared/list.h"
#include "shared/turn.h"

#define WORDS (MAX_GROUP / 32)

typedef Distance Nearness;

INLINE bool isNear(float2 a, float2 b, Distance distance)
{
    return isCloser(a.x, a.y, b.x, b.y, distance);
}

#include "lists/bins.cl"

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

// Which of the 32 points from `first` on come before point `me` and are too close to it.
INLINE uint rivalsAmong(__local const float2* points, int first, int me, Distance distance)
{
    const float2 at = points[me];
    uint suspects = 0;
    for (int b = 0; b < 32; ++b) {
        const float2 d = at - points[min(first + b, me)];
        suspects |= (uint)(d.x * d.x + d.y * d.y <= distance.surelyFarther) << b;
    }
    uint rivals = 0;
    for (suspects &= bitsBefore(me, first / 32); suspects;) {
        const int b = takeBit(&suspects);
        rivals |= (uint)isNear(at, points[first + b], distance) << b;
    }
    return rivals;
}

// Writes the first `wanted` corners that are taken. Gaps are passed over.
__kernel void spaceOut(__global const ListHeader* from, __global ListHeader* to,
                       __global int* heads, Bins bins, Distance distance, int wanted,
                       TURN_PARAMETER)
{
    const bool inTurn = TAKE_TURN();
    __local float2 points[MAX_GROUP];
    __local ulong keys[MAX_GROUP];
    __local uint unhindered[WORDS], undecided[WORDS], accepted[WORDS];
    const int me = get_local_id(0), size = get_local_size(0), count = inTurn ? from->count : 0;
    const uint myBit = 1u << me % 32;
    int total = 0;
    clearBins(heads, bins);
    for (int w = me; w < WORDS; w += size)
        unhindered[w] = 0;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    for (int first = 0; first < count && total < wanted; first += size) {
        const Corner offered = ENTRIES(const Corner, from)[min(first + me, count - 1)];
        const float2 position = (float2)(offered.x, offered.y);
        const bool isUnhindered = first + me < count && !isGap(offered) &&
                                  (total == 0 || !isNearBinned(heads, bins, position, distance));
        if (isUnhindered)
            atomic_or(&unhindered[me / 32], myBit);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

        // The rest close ranks, since the next step compares every pair.
        const int contenders = countBefore(size, unhindered);
        if (isUnhindered) {
            points[countBefore(me, unhindered)] = position;
            keys[countBefore(me, unhindered)] = offered.key;
        }
        for (int w = me; w < WORDS; w += size) {
            undecided[w] = bitsBefore(contenders, w);
            accepted[w] = 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        unhindered[me / 32] = 0; // By every work-item: PoCL 3.1 miscompiles a condition here.
        bool isOpen = me < contenders;
        uint rivals[WORDS] = {0};
        NO_UNROLL
        for (int word = 0; isOpen && word * 32 < me; ++word) {
            const uint found = rivalsAmong(points, word * 32, me, distance);
            UNROLL
            for (int w = 0; w < WORDS; ++w) // Constant indices keep the array in registers.
                rivals[w] = w == word ? found : rivals[w];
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
            const Corner corner = {keys[me], points[me].x, points[me].y};
            ENTRIES(Corner, to)[place] = corner;
            addToBins(heads, bins, points[me], place);
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }

    if (me == 0 && inTurn) {
        to->count = min(total, wanted);
        to->note = from->note;
        to->ticket = turn.ticket;
    }
}
