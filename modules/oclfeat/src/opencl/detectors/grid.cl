// SPDX-License-Identifier: Apache-2.0
// The levels of a GridDetector frame. Level 0 is the user's image; the other levels, and the scores
// of all, lie in one workspace.
#include "lib/image.cl"

// detectors/grid_device.cpp's DeviceLevel.
typedef struct {
    int cols, rows, step;
    int imageOffset, scoreOffset; // In the workspace.
    int firstTile;                // Among all levels' score tiles.
    int firstPixel;               // Among all levels' pixels, in raster order.
    int firstCell, cellsAcross, cells;
    // In the tables: the first column of each cell and one more, and the same for rows.
    int colBounds, rowBounds;
    // In the tables: the position in the image of each column, and of each row.
    int colPositions, rowPositions;
} GridLevel;

INLINE Image scoresOf(__global const GridLevel* level, __global uchar* workspace)
{
    const Image scores = {workspace, level->scoreOffset, level->step, level->cols, level->rows, 0,
                          0,         BORDER_CONSTANT};
    return scores;
}

INLINE Image imageOf(__global const GridLevel* level, Image frame, __global uchar* workspace)
{
    Image image = scoresOf(level, workspace);
    const bool isFrame = level->firstPixel == 0;
    image.data = isFrame ? frame.data : workspace;
    image.offset = isFrame ? frame.offset : level->imageOffset;
    image.step = isFrame ? frame.step : level->step;
    image.border = BORDER_REFLECT_101;
    return image;
}
