// SPDX-License-Identifier: Apache-2.0
// Puts the tracked points into bins, and counts those of each cell. By one group.
#include "detectors/grid/tracks.cl"
#include "lib/points.cl"
#include "shared/completion.h"
#include "shared/list.h"

// The cell of a position along one axis, or the number of cells if it lies beyond the last.
INLINE int cellAlong(GridAxis axis, __global const int* tables, float position)
{
    __global const float* borders = (__global const float*)tables + axis.borders;
    int cell = (int)fmin(position / borders[1], (float)axis.cells);
    while (position < borders[cell])
        --cell;
    while (cell < axis.cells && position >= borders[cell + 1])
        ++cell;
    return cell;
}

// The list has the count, and `points` says where in its buffer they are. The first `grids` levels
// have a grid of their own. With `enough` tracks every cell counts as full, and is not looked at.
__kernel void binTracks(__global const ListHeader* tracks, Layout points, int enough,
                        __global const int* tables, int grids, Bins bins, __global int* heads,
                        __global int* occupied, int cells, COMPLETION_PARAMETER)
{
    const bool inputsComplete = INPUTS_COMPLETE();
    __global const GridLevel* levels = (__global const GridLevel*)tables;
    const int me = get_local_id(0), size = get_local_size(0),
              count = inputsComplete ? tracks->count : 0;
    const float2 extent = (float2)((float)levels->across.pixels, (float)levels->down.pixels);
    clearBins(heads, bins);
    NO_UNROLL
    for (int cell = me; cell < cells; cell += size)
        occupied[cell] = count < enough ? 0 : INT_MAX;
    barrier(CLK_GLOBAL_MEM_FENCE);

    NO_UNROLL
    for (int i = me; i < count && count < enough; i += size) {
        const float2 at = loadPoint(makeImage((__global uchar*)tracks, points), i);
        if (!(at.x >= 0 && at.y >= 0 && at.x < extent.x && at.y < extent.y))
            continue;
        addToBins(heads, bins, at, i);
        for (__global const GridLevel* level = NOT_HOISTED(levels); level < levels + grids;
             ++level) {
            const int col = cellAlong(level->across, tables, at.x);
            const int row = cellAlong(level->down, tables, at.y);
            if (col < level->across.cells && row < level->down.cells)
                atomic_inc(&occupied[level->firstCell + row * level->across.cells + col]);
        }
    }
    SIGNAL_COMPLETION();
}
