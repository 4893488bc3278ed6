// SPDX-License-Identifier: Apache-2.0
// Lists all corners of each part, in any order, with keys that sort as GridLayout::byRounds
// describes. A group takes a part.
#include "detectors/grid/tracks.cl"
#include "lib/points.cl"
#include "shared/completion.h"
#include "shared/corner.h"
#include "shared/list.h"

// The corner with more room left in its cell comes first, then the stronger, then the earlier cell.
INLINE ulong roundKey(int room, uint strength, int cell, int cells)
{
    return upsample((uint)room, strength) * cells + (cells - 1 - cell);
}

// `list` must start empty, and perCell times the number of cells must fit an int.
__kernel void rankInCells(__global const ListHeader* found, __global const PartResult* results,
                          __global const int* occupied, GridRules rules, __global ListHeader* list,
                          COMPLETION_PARAMETER)
{
    NULL_IF_ABSENT(occupied);
    __local int first;
    const GridParts parts = rules.parts;
    const int part = GROUP_INDEX(), cell = part / parts.perCell,
              cells = parts.count / parts.perCell;
    const int needed = INPUTS_COMPLETE() ? results[part].count : 0,
              count = min(needed, parts.slots);
    if (get_local_id(0) == 0 && needed > count)
        atomic_max(&list->needed, needed * parts.count);
    if (get_local_id(0) == 0)
        first = atomic_add(&list->count, count);
    barrier(CLK_LOCAL_MEM_FENCE);

    __global const Corner* slots = ENTRIES(const Corner, found);
    NO_UNROLL
    for (int i = get_local_id(0); i < count; i += get_local_size(0)) {
        Corner corner = slots[part * parts.slots + i];
        int room = roomIn(cell, occupied, rules, progress) - i;
        NO_UNROLL
        for (int other = cell * parts.perCell; other < (cell + 1) * parts.perCell; ++other)
            if (other != part && results[other].count > 0)
                room -= countGreater(corner.key, slots + other * parts.slots,
                                     min(results[other].count, parts.slots), MAX_MAXIMA);
        corner.key = room > 0 ? roundKey(room, strengthIn(corner), cell, cells)
                              : gapAt(part * parts.slots + i).key;
        ENTRIES(Corner, list)[first + i] = corner;
    }
    SIGNAL_COMPLETION();
}
