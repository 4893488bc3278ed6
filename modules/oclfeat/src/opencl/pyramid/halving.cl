// SPDX-License-Identifier: Apache-2.0
// Finds the levels of an 8-bit pyramid whose levels halve.
#include "lib/image.cl"
#include "shared/pyramid.h"

// Level 0 need not be the buffer's own.
typedef struct {
    Image first;
    __global uchar* buffer;
} Pyramid;

#define PYRAMID_PARAMETER(name) IMAGE_PARAMETER(name), __global uchar* name##Buffer
#define PYRAMID(name) makePyramid(IMAGE(name), name##Buffer)

INLINE Pyramid makePyramid(Image first, __global uchar* buffer)
{
    const Pyramid pyramid = {first, buffer};
    return pyramid;
}

INLINE Image levelOf(Pyramid pyramid, int index)
{
    Image level = pyramid.first;
    int end = level.cols * level.rows;
    NO_UNROLL
    for (int n = 0; n < index; ++n) {
        level.data = pyramid.buffer;
        level.cols = level.cols + 1 >> 1;
        level.rows = level.rows + 1 >> 1;
        level.offset = end + LEVEL_ALIGNMENT - 1 & -LEVEL_ALIGNMENT;
        level.step = level.cols + ROW_ALIGNMENT - 1 & -ROW_ALIGNMENT;
        end = level.offset + level.step * level.rows;
    }
    return level;
}
