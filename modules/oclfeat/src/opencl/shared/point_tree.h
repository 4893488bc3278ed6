// SPDX-License-Identifier: Apache-2.0
// A tree that finds whether any point is near a position, however the points crowd.
//
// It is an array of boxes. Box 1 bounds all points, boxes 2n and 2n + 1 divide those of box n, and
// the second half of the array has one point a box. Box 0 holds the length of that half as `left`.
#pragma once

#include "shared/both.h"

SHARED_BEGIN

struct Box {
    float left, top, right, bottom;
};
SHARED_STRUCT(Box, 16);

SHARED_FUNCTION float gapTo(float position, float lowest, float highest)
{
    return position < lowest ? lowest - position : position > highest ? position - highest : 0;
}

// Whether any point is closer than `radius`. Rounding never makes a box seem further away than one
// of its points, so none is missed.
SHARED_FUNCTION bool isNearInTree(SHARED_GLOBAL const Box* boxes, float x, float y, float radius)
{
    const float leaves = boxes[0].left;
    for (unsigned node = 1; node != 0;) {
        const Box box = boxes[node];
        const float dx = gapTo(x, box.left, box.right);
        const float dy = gapTo(y, box.top, box.bottom);
        if (dx * dx + dy * dy < radius * radius) {
            if (node >= (unsigned)leaves)
                return true;
            node *= 2;
        } else {
            while (node % 2 == 1)
                node /= 2;
            node += node != 0 ? 1 : 0;
        }
    }
    return false;
}

SHARED_END
