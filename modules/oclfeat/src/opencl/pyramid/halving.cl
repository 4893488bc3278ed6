// SPDX-License-Identifier: Apache-2.0
// Finds the levels of an 8-bit pyramid whose levels halve.
#include "lib/image.cl"
#include "shared/flow.h"
#include "shared/pyramid.h"

PARAMETER(HAS_SURROUNDINGS); // Otherwise level 0 has no parent, and no level has a margin.

// `first` is level 0, which may lie outside `buffer`.
typedef struct {
    Image first;
    __global uchar* buffer;
    Surroundings around;
} Pyramid;

typedef struct {
    Image own;
    Image all; // The level with the pixels around it. Its x and y are the position of `own`.
} Level;

#define PYRAMID_PARAMETER(name)                                                                    \
    IMAGE_PARAMETER(name), __global uchar *name##Buffer, const Surroundings name##Around
#define PYRAMID(name) makePyramid(IMAGE(name), name##Buffer, name##Around)

INLINE Pyramid makePyramid(Image first, __global uchar* buffer, Surroundings around)
{
    const Surroundings none = {first.cols, first.rows, 0, 0};
    Pyramid pyramid = {first, buffer, none};
    if (HAS_SURROUNDINGS)
        pyramid.around = around;
    else
        pyramid.first.x = pyramid.first.y = 0;
    return pyramid;
}

INLINE Level levelOf(Pyramid pyramid, int index)
{
    Image all = pyramid.first;
    int cols = pyramid.around.cols, rows = pyramid.around.rows, end = cols * rows;
    NO_UNROLL
    for (int n = 0; n < index; ++n) {
        cols = cols + 1 >> 1;
        rows = rows + 1 >> 1;
        all.data = pyramid.buffer;
        all.x = pyramid.around.marginX;
        all.y = pyramid.around.marginY;
        all.cols = cols + 2 * all.x;
        all.rows = rows + 2 * all.y;
        all.offset = end + LEVEL_ALIGNMENT - 1 & -LEVEL_ALIGNMENT;
        all.step = all.cols + ROW_ALIGNMENT - 1 & -ROW_ALIGNMENT;
        end = all.offset + all.step * all.rows;
    }
    Level level = {all, all};
    if (HAS_SURROUNDINGS) {
        level.own.offset += all.y * all.step + all.x;
        level.own.cols = cols;
        level.own.rows = rows;
    }
    return level;
}
