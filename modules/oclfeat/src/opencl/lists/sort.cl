// SPDX-License-Identifier: Apache-2.0
// Sorts a list of corners from the greatest key down. A corner's place is the number of greater
// keys: first within its run, by comparing with each, and then among `fanIn` sorted runs at a time,
// by searching each.
//
// A group places `together` corners at once, and its work-items share the counting for each.
// `together`, `runLength` and `fanIn` are powers of two, and a run is no shorter than `together`.
// The last pass, the one with a `limit` above 0, also drops the gaps and what is past that limit.
#include "lib/group.cl"
#include "shared/completion.h"
#include "shared/corner.h"
#include "shared/list.h"

// A key just above every gap's. Its rank in the last pass is the number of real corners.
#define END_KEY 0xffffffffUL

// Returns n / divisor, for a divisor that is a power of two.
INLINE int quotient(int n, int divisor)
{
    return n >> (31 - clz(divisor));
}

INLINE Corner cornerOrEnd(__global const ListHeader* list, int index, int count)
{
    Corner end; // NO_TABLES
    end.key = END_KEY;
    end.x = end.y = 0;
    return index < count ? ENTRIES(const Corner, list)[index] : end;
}

// Adds up the counts of a corner's work-items, and writes the corner at `first` plus that rank.
// Every work-item must call it, after it has cleared its element of `counted` and passed a barrier.
INLINE void place(Corner corner, int index, int greater, int first, int together, int limit,
                  __global const ListHeader* from, __global ListHeader* to, __local int* counted)
{
    const int me = get_local_id(0), count = from->count;
    if (greater)
        atomic_add(&counted[me & (together - 1)], greater);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < together && index <= count) {
        const int rank = first + counted[me];
        if (index == count) {
            to->count = limit ? min(rank, limit) : count;
            to->needed = from->needed;
        } else if (!limit || (corner.key > END_KEY && rank < limit)) {
            ENTRIES(Corner, to)[rank] = corner;
        }
    }
}

// Sorts each run of `runLength` corners. If this is the last pass, `runLength` exceeds the count.
__kernel void sortRuns(__global const ListHeader* from, __global ListHeader* to, int runLength,
                       int together, int limit, COMPLETION_PARAMETER)
{
    const bool inputsComplete = INPUTS_COMPLETE();
    __local ulong run[MAX_SORTED_RUN];
    __local int counted[MAX_GROUP];
    const int me = get_local_id(0), size = get_local_size(0),
              count = inputsComplete ? from->count : -1;
    const int slices = quotient(size, together);
    NO_UNROLL
    for (int start = get_group_id(0) * together; start <= count;
         start += get_num_groups(0) * together) {
        const int index = start + (me & (together - 1)), first = start & -runLength;
        const int length = min(runLength, count - first);
        const Corner corner = cornerOrEnd(from, index, count);
        counted[me] = 0;
        int greater = 0, done = 0;
        do {
            const int piece = min(length - done, (int)MAX_SORTED_RUN);
            NO_UNROLL
            for (int i = me; i < piece; i += 4 * size) {
                UNROLL
                for (int n = 0; n < 4; ++n) // Four loads in flight.
                    if (i + n * size < piece)
                        run[i + n * size] =
                            ENTRIES(const Corner, from)[first + done + i + n * size].key;
            }
            barrier(CLK_LOCAL_MEM_FENCE);

            const int share = quotient(piece + slices - 1, slices),
                      begin = quotient(me, together) * share;
            greater += rankAmong(corner.key, run + min(begin, piece), min(share, piece - begin));
            done += piece;
            barrier(CLK_LOCAL_MEM_FENCE);
        } while (done < length);
        place(corner, index, greater, first, together, limit, from, to, counted);
    }
    SIGNAL_COMPLETION_IN(to);
}

// Merges `fanIn` sorted runs at a time. In the last pass, fanIn * runLength exceeds the count.
__kernel void mergeRuns(__global const ListHeader* from, __global ListHeader* to, int runLength,
                        int fanIn, int together, int limit, COMPLETION_PARAMETER)
{
    const bool inputsComplete = INPUTS_COMPLETE();
    __local int counted[MAX_GROUP];
    const int me = get_local_id(0), size = get_local_size(0),
              count = inputsComplete ? from->count : -1;
    const int slices = quotient(size, together);
    NO_UNROLL
    for (int start = get_group_id(0) * together; start <= count;
         start += get_num_groups(0) * together) {
        const int index = start + (me & (together - 1)),
                  firstRun = quotient(start, runLength) & -fanIn;
        const int endRun = min(firstRun + fanIn, quotient(count + runLength - 1, runLength));
        const Corner corner = cornerOrEnd(from, index, count);
        counted[me] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);

        int greater = 0;
        NO_UNROLL
        for (int run = firstRun + quotient(me, together); run < endRun; run += slices)
            greater += countGreater(corner.key, ENTRIES(const Corner, from) + run * runLength,
                                    min(runLength, count - run * runLength), runLength);
        place(corner, index, greater, firstRun * runLength, together, limit, from, to, counted);
    }
    SIGNAL_COMPLETION_IN(to);
}
