// SPDX-License-Identifier: Apache-2.0
// Puts the tracked points into bins, and counts them per cell. It runs as a single group.
#include "detectors/grid/tracks.cl"
#include "lib/points.cl"
#include "shared/completion.h"
#include "shared/list.h"

// Returns a position's cell along one axis, or the number of cells if it lies beyond the last.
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

// `points` locates the positions in the buffer of the list `tracks`. The first `grids` levels have
// their own grids. With `enough` tracks, every cell is marked as full and so is not searched.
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
        for (int grid = 0; grid < grids; ++grid) {
            __global const GridLevel* level = levels + min(grid, grids - 1); // VALID_LOADS
            const int col = cellAlong(level->across, tables, at.x);
            const int row = cellAlong(level->down, tables, at.y);
            if (col < level->across.cells && row < level->down.cells)
                atomic_inc(&occupied[level->firstCell + row * level->across.cells + col]);
        }
    }
    SIGNAL_COMPLETION();
}
