// SPDX-License-Identifier: Apache-2.0
// A track's *anchor*, its first patch, and the arithmetic that aligns it to a frame, for both
// paths; docs/tracking.md defines it. They supply only exact sums of products of *planes*, each a
// value for every pixel of the patch.
#pragma once

#include "shared/covariance.h"

SHARED_BEGIN

enum {
    ANCHOR_SIDE = 20,
    ANCHOR_PIXELS = ANCHOR_SIDE * ANCHOR_SIDE,
    ANCHOR_CENTRE = 9,             // The column and the row of the track's point.
    STORED_SIDE = ANCHOR_SIDE + 2, // With a border, for the gradients.
    STORED_PIXELS = STORED_SIDE * STORED_SIDE,
    ANCHOR_STEPS = 2,
    ANCHOR_CREDIT = 3, // A patch outlasts two blurred frames.
    WARP_BITS = 12,    // The fractional bits of a warped position,
    WEIGHT_BITS = 7    // and of the weights that interpolate there.
};

// The first six planes are what each unknown of the warp does to the patch: the central
// differences across and down, then both times the column, then both times the row.
enum { UNKNOWNS = 6, PLANE_PATCH = UNKNOWNS, PLANE_ONES, PLANE_FRAME, PLANES };

// The sums of products of planes form a triangle. Its last row is the frame's.
enum { PLANE_SUMS = PLANES * (PLANES + 1) / 2, PATCH_SUMS = PLANE_SUMS - PLANES };

SHARED_FUNCTION int sumIndex(int plane, int other)
{
    return plane >= other ? plane * (plane + 1) / 2 + other : other * (other + 1) / 2 + plane;
}

struct Anchor {
    // How many more frames in a row may fail to match. With 0 the track has no anchor, and the
    // next frame takes one from this frame.
    int credit;
    float shape[4]; // The matrix that takes offsets in the patch to the last frame, by rows.
    unsigned char patch[STORED_PIXELS];
};
SHARED_STRUCT(Anchor, 504);

// Where a patch's pixels lie in a frame, in fixed point.
struct Warp {
    int left, top; // The whole pixel that positions count from.
    int x, y;      // The centre's position, plus half of a weight's last bit.
    int shape[4];
};
SHARED_STRUCT(Warp, 32);

struct Alignment {
    int sums[PLANE_SUMS];
    float factors[UNKNOWNS * UNKNOWNS]; // Cholesky's, with reciprocals on the diagonal.
    float step[UNKNOWNS];
    float shape[4];
    float x, y; // From the followed point to the aligned one.
    float correlation;
    int hasEnded;
};
SHARED_STRUCT(Alignment, 380);

// Returns whether all pixels up to `reach` from the centre can be interpolated inside the frame.
SHARED_FUNCTION bool placePatch(Warp* warp, SHARED_LOCAL const Alignment* a, float x, float y,
                                int reach, int cols, int rows)
{
    const float one = 1 << WARP_BITS;
    const int rounding = 1 << (WARP_BITS - WEIGHT_BITS - 1);
    warp->left = (int)x;
    warp->top = (int)y;
    warp->x = nearestInt((x - (float)warp->left + a->x) * one) + rounding;
    warp->y = nearestInt((y - (float)warp->top + a->y) * one) + rounding;
    SHARED_UNROLL
    for (int i = 0; i < 4; ++i)
        warp->shape[i] = nearestInt(a->shape[i] * one);
    const int across = reach * (int)(abs(warp->shape[0]) + abs(warp->shape[1]));
    const int down = reach * (int)(abs(warp->shape[2]) + abs(warp->shape[3]));
    return warp->left + ((warp->x - across) >> WARP_BITS) >= 0 &&
           warp->left + ((warp->x + across) >> WARP_BITS) < cols - 1 &&
           warp->top + ((warp->y - down) >> WARP_BITS) >= 0 &&
           warp->top + ((warp->y + down) >> WARP_BITS) < rows - 1;
}

// Starts from the anchor's shape, or from the identity for a patch that is yet to be taken.
SHARED_FUNCTION void startAlignment(SHARED_LOCAL Alignment* a, SHARED_LOCAL Anchor* anchor)
{
    SHARED_UNROLL
    for (int i = 0; i < 4; ++i)
        a->shape[i] = anchor->shape[i] =
            anchor->credit > 0 ? anchor->shape[i] : (float)(i % 3 == 0);
    a->x = a->y = 0;
    a->correlation = 1;
    a->hasEnded = 0;
}

SHARED_FUNCTION float planeCovariance(SHARED_LOCAL const Alignment* a, int plane, int other)
{
    return covarianceOf(ANCHOR_PIXELS, a->sums[sumIndex(plane, other)],
                        a->sums[sumIndex(plane, PLANE_ONES)], a->sums[sumIndex(other, PLANE_ONES)]);
}

// Factors the covariance of the unknowns' planes. The damping holds what the patch leaves open,
// such as the scale of a perfect corner.
SHARED_FUNCTION void factorPatch(SHARED_LOCAL Alignment* a)
{
    const float damping = (planeCovariance(a, 0, 0) + planeCovariance(a, 1, 1)) * 0x1p-10F;
    SHARED_UNROLL
    for (int row = 0; row < UNKNOWNS; ++row) {
        SHARED_UNROLL
        for (int col = 0; col <= row; ++col) {
            float rest = planeCovariance(a, row, col);
            SHARED_UNROLL
            for (int k = 0; k < col; ++k)
                rest -= a->factors[row * UNKNOWNS + k] * a->factors[col * UNKNOWNS + k];
            a->factors[row * UNKNOWNS + col] =
                col < row ? rest * a->factors[col * UNKNOWNS + col]
                          : reciprocalRoot((rest > 1 ? rest : 1) + damping);
        }
    }
}

// Whether the shape stretches the patch by about two at most, and leaves a quarter of its area.
SHARED_FUNCTION bool isModerate(SHARED_LOCAL const float* s)
{
    return s[0] * s[0] + s[1] * s[1] + s[2] * s[2] + s[3] * s[3] <= 8 &&
           s[0] * s[3] - s[1] * s[2] >= 0.25F;
}

// Takes an inverse compositional step, given the frame's sums.
SHARED_FUNCTION void alignOnce(SHARED_LOCAL Alignment* a)
{
    const float variance = planeCovariance(a, PLANE_PATCH, PLANE_PATCH);
    const float ofPatch = reciprocalRoot(variance);
    const float ofFrame = reciprocalRoot(planeCovariance(a, PLANE_FRAME, PLANE_FRAME));
    const float correlation = planeCovariance(a, PLANE_PATCH, PLANE_FRAME) * ofPatch * ofFrame;
    a->correlation = correlation < -1 ? -1 : correlation < 1 ? correlation : 1;

    SHARED_LOCAL float* const step = a->step;
    SHARED_UNROLL
    for (int row = 0; row < UNKNOWNS; ++row) {
        float rest = (planeCovariance(a, row, PLANE_FRAME) * ofFrame -
                      planeCovariance(a, row, PLANE_PATCH) * ofPatch) *
                     (2 * variance * ofPatch); // A central difference's gain is 2.
        SHARED_UNROLL
        for (int k = 0; k < row; ++k)
            rest -= a->factors[row * UNKNOWNS + k] * step[k];
        step[row] = rest * a->factors[row * UNKNOWNS + row];
    }
    SHARED_UNROLL
    for (int row = UNKNOWNS - 1; row >= 0; --row) {
        float rest = step[row];
        SHARED_UNROLL
        for (int k = row + 1; k < UNKNOWNS; ++k)
            rest -= a->factors[k * UNKNOWNS + row] * step[k];
        step[row] = rest * a->factors[row * UNKNOWNS + row];
    }

    SHARED_LOCAL float* const shape = a->shape;
    SHARED_UNROLL
    for (int i = 0; i < 4; i += 2) {
        const float first = shape[i];
        shape[i] -= first * step[2] + shape[i + 1] * step[3];
        shape[i + 1] -= first * step[4] + shape[i + 1] * step[5];
    }
    const float x = shape[0] * step[0] + shape[1] * step[1];
    const float y = shape[2] * step[0] + shape[3] * step[1];
    a->x -= x;
    a->y -= y;
    a->hasEnded = x * x + y * y <= 0.01F || !(a->x * a->x + a->y * a->y <= 9) || !isModerate(shape);
}

// Judges the alignment and updates the anchor. Afterwards x and y are what the followed point
// moves by, which is never more than a pixel. If no step was taken, the patch does not fit.
SHARED_FUNCTION void endAlignment(SHARED_LOCAL Alignment* a, SHARED_LOCAL Anchor* anchor, int steps)
{
    const float square = a->x * a->x + a->y * a->y;
    const bool matches =
        square <= 1 ? a->correlation >= 0.8F : square <= 4 && a->correlation >= 0.9F;
    const float share = square <= 1 ? 1 : reciprocalRoot(square);
    a->x = matches ? a->x * share : 0;
    a->y = matches ? a->y * share : 0;
    const int credit = matches || anchor->credit == 0 ? (int)ANCHOR_CREDIT : anchor->credit;
    anchor->credit = !matches ? credit - 1 : steps > 0 && isModerate(a->shape) ? credit : 0;
    SHARED_UNROLL
    for (int i = 0; i < 4; ++i)
        anchor->shape[i] = matches ? a->shape[i] : anchor->shape[i];
}

SHARED_END
