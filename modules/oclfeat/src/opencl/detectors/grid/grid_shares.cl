// SPDX-License-Identifier: Apache-2.0
// GridDetector's levelQuotas. A group takes a level.
//
// A corner's *round* is the number of better ones in its cell and level. The level keeps whole
// rounds while its share lasts, and the best of the round in which that runs out.
#include "detectors/grid/share.cl"
#include "lib/group.cl"
#include "shared/completion.h"

// Corners of the list that a group looks at together.
#define STEP 1024

// This level's corners of one step, in linked lists hashed by cell.
typedef struct {
    int heads[STEP];
    int cells[STEP]; // Each corner's cell, or -1 if it is on another level.
    short next[STEP];
} Chains;

typedef struct {
    __global const Corner* corners;
    GridLevel level;
    __global int* rounds;  // The round of each corner of the list.
    __global int* inCells; // The number of corners counted so far in each cell.
    __global int* inRounds;
} Tally;

// Returns the corner's pixel index in the level. It is out of range for another level's corner.
INLINE uint pixelOf(Corner corner, GridLevel level)
{
    return pixelIn(corner) - level.firstIndex;
}

INLINE bool isOwn(Corner corner, GridLevel level)
{
    return pixelOf(corner, level) < (uint)(level.across.pixels * level.down.pixels);
}

INLINE int cellOf(Corner corner, GridLevel level, ShareRules rules)
{
    const uint pixel = pixelOf(corner, level);
    const int col = rules.isGridShared ? (int)corner.x : (int)(pixel % level.across.pixels);
    const int row = rules.isGridShared ? (int)corner.y : (int)(pixel / level.across.pixels);
    return min(row / rules.cellRows, level.down.cells - 1) * level.across.cells +
           min(col / rules.cellCols, level.across.cells - 1);
}

INLINE void clear(__global int* values, int count)
{
    NO_UNROLL
    for (int i = get_local_id(0); i < count; i += get_local_size(0))
        values[i] = 0;
}

INLINE void linkStep(Tally tally, int first, int length, ShareRules rules, __local Chains* chains)
{
    UNROLL_BY_FOUR
    for (int i = get_local_id(0); i < length; i += get_local_size(0)) {
        const Corner corner = tally.corners[first + i];
        const int cell = isOwn(corner, tally.level) ? cellOf(corner, tally.level, rules) : -1;
        chains->cells[i] = cell;
        if (cell >= 0) {
            chains->next[i] = atomic_xchg(&chains->heads[cell % STEP], i);
            tally.rounds[first + i] = tally.inCells[cell];
        }
    }
}

INLINE void countStep(Tally tally, int first, int length, ShareRules rules,
                      __local const Chains* chains)
{
    NO_UNROLL
    for (int i = get_local_id(0); i < length; i += get_local_size(0)) {
        const int cell = chains->cells[i];
        if (cell < 0)
            continue;
        int round = tally.rounds[first + i];
        for (int other = chains->heads[cell % STEP]; other >= 0; other = chains->next[other])
            round += other < i && chains->cells[other] == cell;
        tally.rounds[first + i] = round;
        atomic_inc(&tally.inCells[cell]);
        if (round < rules.mostRounds)
            atomic_inc(&tally.inRounds[round]);
    }
}

// Returns a corner's round, or INT_MAX if it is on another level.
INLINE int roundAt(Tally tally, int index)
{
    return isOwn(tally.corners[index], tally.level) ? tally.rounds[index] : INT_MAX;
}

// `from` must be sorted and have no gaps. The three arrays are working space, with an int for each
// corner, for each cell of each level, and for each round of each level.
__kernel void shareOut(__global const ListHeader* from, __global const GridLevel* levels,
                       ShareRules rules, __global const ListHeader* tracks, __global int* rounds,
                       __global int* inCells, __global int* inRounds, __global ListHeader* to,
                       COMPLETION_PARAMETER)
{
    NULL_IF_ABSENT(tracks);
    const bool inputsComplete = INPUTS_COMPLETE();
    __local Chains chains;
    __local int sums[MAX_GROUP], filled;
    const int me = get_local_id(0), size = get_local_size(0), level = get_group_id(0);
    const int count = inputsComplete ? from->count : 0;
    const int tracked = LOAD_IF(inputsComplete && tracks, &tracks->count, progress, 0);
    const Share share = shareFor(rules, level, count, tracked);
    const int cells = levels[level].across.cells * levels[level].down.cells;
    const Tally tally = {ENTRIES(const Corner, from), levels[level], rounds,
                         inCells + (rules.isGridShared ? level * cells : levels[level].firstCell),
                         inRounds + level * rules.mostRounds};
    clear(tally.inCells, cells);
    clear(tally.inRounds, rules.mostRounds);
    if (me == 0)
        filled = 0;

    // Once the first round fills the share, no later corner can be kept.
    int seen = 0;
    do {
        const int length = min(count - seen, STEP);
        NO_UNROLL
        for (int i = me; i < STEP; i += size)
            chains.heads[i] = -1;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        linkStep(tally, seen, length, rules, &chains);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        countStep(tally, seen, length, rules, &chains);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        seen += length;
    } while (seen < count && tally.inRounds[0] < share.count);

    int last = 0, left = share.count;
    while (last < rules.mostRounds && tally.inRounds[last] > 0 && tally.inRounds[last] <= left)
        left -= tally.inRounds[last++];
    const int each = DIV_UP(seen, size), begin = min(me * each, seen),
              end = min(begin + each, seen);
    int inLast = 0;
    UNROLL_BY_FOUR
    for (int i = begin; i < end; ++i)
        inLast += roundAt(tally, i) == last;
    left -= sumBefore(inLast, sums);

    __global Corner* slots = ENTRIES(Corner, to) + share.first;
    NO_UNROLL
    for (int i = begin; i < end; ++i) {
        const int round = roundAt(tally, i);
        if (round < last || (round == last && left-- > 0))
            slots[atomic_inc(&filled)] = tally.corners[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    closeShare(to, share, filled, level == get_num_groups(0) - 1);
    SIGNAL_COMPLETION();
}
