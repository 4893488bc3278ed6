// SPDX-License-Identifier: Apache-2.0
// The FAST scores of every level of a GridDetector frame, in one launch.
#include "detectors/fast.cl"
#include "detectors/grid.cl"
#include "lib/list.cl"

// It also empties the list that selectInCells fills next.
__kernel void scoreLevels(IMAGE_PARAMETER(frame), __global uchar* workspace,
                          __global const GridLevel* levels, int levelCount, int tiles,
                          int threshold, __global List* list)
{
    const int tile = get_global_id(0);
    if (tile >= tiles)
        return;
    if (tile == 0)
        list->count = list->note = 0;

    __global const GridLevel* level = levels;
    for (int l = 1; l < levelCount; ++l)
        level += tile >= levels[l].firstTile;
    const uint own = tile - level->firstTile, across = DIV_UP(level->cols, COLS);
    scoreTile(imageOf(level, IMAGE(frame), workspace), scoresOf(level, workspace),
              own % across * COLS, own / across * ROWS, threshold, 1);
}
