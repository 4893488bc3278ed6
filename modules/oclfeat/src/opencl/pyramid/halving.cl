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

// Returns a level's offset and step, and its own columns and rows.
INLINE int4 placeOfLevel(Pyramid pyramid, int index)
{
    const Surroundings around = pyramid.around;
    int4 place = (int4)(pyramid.first.offset, pyramid.first.step, around.cols, around.rows);
    int end = around.cols * around.rows;
    NO_UNROLL
    for (int n = 0; n < index; ++n) {
        place.zw = place.zw + 1 >> 1;
        place.x = end + LEVEL_ALIGNMENT - 1 & -LEVEL_ALIGNMENT;
        place.y = place.z + 2 * around.marginX + ROW_ALIGNMENT - 1 & -ROW_ALIGNMENT;
        end = place.x + place.y * (place.w + 2 * around.marginY);
    }
    return place;
}

INLINE Level levelAt(Pyramid pyramid, int index, int4 place)
{
    Image all = pyramid.first;
    all.offset = place.x;
    all.step = place.y;
    if (index > 0) {
        all.data = pyramid.buffer;
        all.x = pyramid.around.marginX;
        all.y = pyramid.around.marginY;
        all.cols = place.z + 2 * all.x;
        all.rows = place.w + 2 * all.y;
    }
    Level level = {all, all};
    if (HAS_SURROUNDINGS) {
        level.own.offset += all.y * all.step + all.x;
        level.own.cols = place.z;
        level.own.rows = place.w;
    }
    return level;
}

INLINE Level levelOf(Pyramid pyramid, int index)
{
    return levelAt(pyramid, index, placeOfLevel(pyramid, index));
}
