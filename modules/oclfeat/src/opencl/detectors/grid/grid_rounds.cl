// SPDX-License-Identifier: Apache-2.0
// Like grid_shares.cl but without the sort, for a list in which every cell of every level has its
// own slots, best first. A corner's round is then its slot. A group takes a level.
//
// It finds the least key to keep in the last round by ranking keys in local memory. While there are
// too many for that, a radix selection fixes the leading bytes one by one.
#include "detectors/grid/share.cl"
#include "lib/group.cl"
#include "shared/completion.h"

#define DIGITS 256
#define RANKED_KEYS 256
#define TOGETHER 8 // Loads that a work-item has in flight.

// Runs `body` for this work-item's share of the `cells`, on the key in one slot. It skips gaps.
#define FOR_EACH_KEY(slots, stride, body)                                                          \
    NO_UNROLL                                                                                      \
    for (int first = me; first < cells; first += TOGETHER * size) {                                \
        ulong batch[TOGETHER];                                                                     \
        UNROLL                                                                                     \
        for (int n = 0; n < TOGETHER; ++n)                                                         \
            batch[n] = (slots)[min(first + n * size, cells - 1) * (stride)].key;                   \
        UNROLL                                                                                     \
        for (int n = 0; n < TOGETHER; ++n) {                                                       \
            const int cell = first + n * size;                                                     \
            const ulong key = batch[n];                                                            \
            if (cell < cells && key >> 32)                                                         \
                body;                                                                              \
        }                                                                                          \
    }

// The keys that start with the bytes fixed so far, and a histogram of their next byte.
typedef struct {
    int byDigit[DIGITS];
    int count;
    int digit, above; // The byte at which the room runs out, and the count of keys above it.
    ulong keys[RANKED_KEYS];
} Tally;

INLINE void addToTally(__local Tally* tally, ulong key, ulong digit)
{
    if (digit >= DIGITS)
        return;
    atomic_inc(&tally->byDigit[digit]);
    const int place = atomic_inc(&tally->count);
    if (place < RANKED_KEYS)
        tally->keys[place] = key;
}

// Sets the tally's `digit` and `above`. Every work-item must call it. It ends with a barrier.
INLINE void findDigit(__local Tally* tally, int room, __local int* sums)
{
    const int each = DIGITS / get_local_size(0), top = DIGITS - 1 - get_local_id(0) * each;
    int own = 0;
    for (int digit = top; digit > top - each; --digit)
        own += tally->byDigit[digit];
    int above = sumBefore(own, sums);
    for (int digit = top; digit > top - each; above += tally->byDigit[digit--]) {
        if (above < room && above + tally->byDigit[digit] >= room) {
            tally->digit = digit;
            tally->above = above;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

__kernel void shareRounds(__global const ListHeader* from, __global const GridLevel* levels,
                          ShareRules rules, int slotsPerCell, __global const ListHeader* tracks,
                          __global ListHeader* to, COMPLETION_PARAMETER)
{
    NULL_IF_ABSENT(tracks);
    const bool inputsComplete = INPUTS_COMPLETE();
    __local Tally tally;
    __local ulong least;
    __local int sums[MAX_GROUP], filled;
    const int me = get_local_id(0), size = get_local_size(0), level = get_group_id(0);
    const int tracked = LOAD_IF(inputsComplete && tracks, &tracks->count, progress, 0);
    const Share share = shareFor(rules, level, inputsComplete ? from->count : 0, tracked);
    const int cells = levels[level].across.cells * levels[level].down.cells;
    __global Corner* kept = ENTRIES(Corner, to) + share.first;
    if (me == 0)
        filled = 0;

    __global const Corner* round =
        ENTRIES(const Corner, from) + levels[level].firstCell * slotsPerCell;
    int roundsLeft = slotsPerCell, room = share.count, shift = 64;
    ulong settled = 0;
    while (roundsLeft > 0 && room > 0) {
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int digit = me; digit < DIGITS; digit += size)
            tally.byDigit[digit] = 0;
        if (me == 0) {
            tally.count = 0;
            least = 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        shift -= 8;
        FOR_EACH_KEY(round, slotsPerCell, addToTally(&tally, key, (key ^ settled) >> shift))
        barrier(CLK_LOCAL_MEM_FENCE);

        const int tallied = tally.count;
        const bool areTooMany = tallied > max(room, RANKED_KEYS);
        NO_UNROLL
        for (int i = me; !areTooMany && tallied > room && i < tallied; i += size)
            if (rankAmong(tally.keys[i], tally.keys, tallied) == room - 1)
                least = tally.keys[i];
        findDigit(&tally, room, sums);
        if (areTooMany) {
            settled |= (ulong)tally.digit << shift;
            room -= tally.above;
        } else {
            const ulong lowest = max(least, settled);
            FOR_EACH_KEY(round, slotsPerCell,
                         if (key >= lowest) kept[atomic_inc(&filled)] = round[cell * slotsPerCell])
            room -= tallied; // Room is left only if the whole round fitted, with no byte fixed.
            shift = 64;
            ++round;
            --roundsLeft;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    closeShare(to, share, filled, level == get_num_groups(0) - 1);
    SIGNAL_COMPLETION();
}
