// SPDX-License-Identifier: Apache-2.0
// The greedy distance rule, exactly, in a single group: corners are visited in order, and each is
// taken unless it is too close to one already taken.
//
// Each step tests the next corners against those taken. Up to one survivor per work-item then
// enters the contest of rivals.cl, which resolves the conflicts among them.
#include "lists/taken.cl"
#include "shared/completion.h"
#include "shared/corner.h"
#include "shared/list.h"

#define MOST_OFFERS (HAS_MAP ? 4 : 1)

// Loads this work-item's corners for the step from `first`. Past the end it repeats the last one.
INLINE void loadOffers(Corner* offers, __global const ListHeader* from, int first, int each,
                       int count)
{
    if (first >= count)
        return;
    const int own = first + get_local_id(0) * each;
    UNROLL
    for (int n = 0; n < MOST_OFFERS; ++n)
        offers[n] = ENTRIES(const Corner, from)[min(own + min(n, each - 1), count - 1)];
}

// Writes the first `wanted` corners that are taken, and skips gaps. A work-item tests `each`
// corners per step.
__kernel void spaceOut(__global const ListHeader* from, __global ListHeader* to,
                       __global int* memory, Bins bins, Distance distance, int cols, int rows,
                       int each, int wanted, COMPLETION_PARAMETER)
{
    const bool inputsComplete = INPUTS_COMPLETE();
    __local Contest contest;
    __local ulong keys[MAX_GROUP];
    __local int sums[MAX_GROUP], firstLeftOver;
    const int me = get_local_id(0), size = get_local_size(0),
              count = inputsComplete ? from->count : 0;
    const Taken taken = {memory, distance, bins, cols, rows};
    int first = 0, total = 0;
    Corner offers[MOST_OFFERS];
    loadOffers(offers, from, first, each, count);
    clearTaken(taken);

    while (first < count && total < wanted) {
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        openContest(&contest);
        const int own = first + me * each;
        uint passed = 0;
        UNROLL
        LONG_LOOP (n, MOST_OFFERS) {
            const bool isHindered =
                n >= each || (total > 0 && isNearTaken(taken, (float2)(offers[n].x, offers[n].y)));
            passed |= (uint)(!isHindered & own + n < count & !isGap(offers[n])) << n;
        }
        int point = sumBefore(popcount(passed), sums);
        const int allPassed = sums[size - 1], points = min(allPassed, size);
        UNROLL
        for (int n = 0; n < MOST_OFFERS; ++n) {
            if (!(passed >> n & 1))
                continue;
            if (point < size) {
                contest.points[point] = (float2)(offers[n].x, offers[n].y);
                keys[point] = offers[n].key;
            } else if (point == size) {
                firstLeftOver = own + n;
            }
            ++point;
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

        first = allPassed > size ? firstLeftOver : first + size * each;
        loadOffers(offers, from, first, each, count); // Loaded early, to overlap the contest.
        decide(&contest, points, distance, bins.side);
        const int number = total + winnersBefore(&contest, me);
        total += winnersBefore(&contest, points);
        if (me < points && hasWon(&contest, me) && number < wanted) {
            const Corner corner = {keys[me], contest.points[me].x, contest.points[me].y};
            ENTRIES(Corner, to)[number] = corner;
        }
        if (first < count && total < wanted)
            addWinners(taken, &contest, points, number);
    }

    if (me == 0) {
        to->count = min(total, wanted);
        to->needed = from->needed;
    }
    SIGNAL_COMPLETION_IN(to);
}
