// SPDX-License-Identifier: Apache-2.0
// The arithmetic of cornerSubPix, which the kernel and the CPU path share so that they round alike.
//
// Near a corner, every gradient is perpendicular to the line from the corner to its pixel. Each
// step moves to the point that satisfies this best.
#pragma once

#include "shared/exact.h"

SHARED_BEGIN

struct SubPixelRules {
    int iterations;
    float lastStep; // A step whose squared length is at most this is the last.
};
SHARED_STRUCT(SubPixelRules, 8);

// Weighted sums over pixels: of the gradient's products, and of those times the pixel's offset.
struct Moments {
    float xx, xy, yy, x, y;
};
SHARED_STRUCT(Moments, 20);

SHARED_FUNCTION float between(float first, float second, float fraction)
{
    return first * (1 - fraction) + second * fraction;
}

// OpenCV raises the x fraction to this minimum for bytes, unless the patch crosses the edge.
SHARED_FUNCTION float liftedFraction(float fraction)
{
    return fraction < 0.0001F ? 0.0001F : fraction;
}

// This function and the next follow the rule IN_PLACE of lib/vendor.cl.
SHARED_FUNCTION void takeMoments(Moments* pixel, float dx, float dy, float weight, float x, float y)
{
    pixel->xx = dx * dx * weight;
    pixel->xy = dx * dy * weight;
    pixel->yy = dy * dy * weight;
    pixel->x = pixel->xx * x + pixel->xy * y;
    pixel->y = pixel->xy * x + pixel->yy * y;
}

// Callers add a window's pixels down each column, and then the columns from left to right.
SHARED_FUNCTION void addMoments(Moments* sum, const Moments* more)
{
    sum->xx += more->xx;
    sum->xy += more->xy;
    sum->yy += more->yy;
    sum->x += more->x;
    sum->y += more->y;
}

// Takes one step, unless there is no solution inside the image. Returns whether to continue.
SHARED_FUNCTION bool takeStep(float* x, float* y, Moments m, int cols, int rows, float lastStep)
{
    const float trace = m.xx + m.yy;
    if (!(trace > 0x1p-52F && trace < 0x1p120F))
        return false;
    // With the trace near 1, no product overflows, whatever the range of a float image.
    const float scale = exactQuotient(1, trace);
    const float xx = m.xx * scale;
    const float xy = m.xy * scale;
    const float yy = m.yy * scale;
    const float determinant = xx * yy - xy * xy;
    const float size = determinant < 0 ? -determinant : determinant;
    if (size < 0x1p-100F || size * trace * trace <= 0x1p-104F)
        return false;
    const float inverse = exactQuotient(1, determinant);
    const float nextX = *x + (yy * m.x - xy * m.y) * scale * inverse;
    const float nextY = *y + (xx * m.y - xy * m.x) * scale * inverse;
    if (!(nextX >= 0 && nextY >= 0 && nextX < (float)cols && nextY < (float)rows))
        return false;
    const float square = (nextX - *x) * (nextX - *x) + (nextY - *y) * (nextY - *y);
    *x = nextX;
    *y = nextY;
    return square > lastStep;
}

SHARED_END
