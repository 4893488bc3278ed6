// SPDX-License-Identifier: Apache-2.0
// Aligns a track's first patch to a frame, by one group. All work-items add up the sums that
// shared/anchor.h needs, and the first one does the rest.
#include "lib/image.cl"
#include "lib/totals.cl"
#include "shared/anchor.h"

PARAMETER(FEW_REGISTERS); // See device::Budget.

#define ANCHOR_WORDS ((int)sizeof(Anchor) / 4)

// Interpolates the frame under a pixel of the patch, which is given from its centre.
INLINE int warpedPixel(Image frame, const Warp* warp, int2 at)
{
    const int x = warp->x + warp->shape[0] * at.x + warp->shape[1] * at.y;
    const int y = warp->y + warp->shape[2] * at.x + warp->shape[3] * at.y;
    const int right = x >> WARP_BITS - WEIGHT_BITS & (1 << WEIGHT_BITS) - 1;
    const int down = y >> WARP_BITS - WEIGHT_BITS & (1 << WEIGHT_BITS) - 1;
    __global const uchar* p =
        ROW(const uchar, frame, warp->top + (y >> WARP_BITS)) + warp->left + (x >> WARP_BITS);
    const int above = (p[0] << WEIGHT_BITS) + (p[1] - p[0]) * right;
    const int below = (p[frame.step] << WEIGHT_BITS) + (p[frame.step + 1] - p[frame.step]) * right;
    return (above << WEIGHT_BITS) + (below - above) * down + (1 << 2 * WEIGHT_BITS - 1) >>
           2 * WEIGHT_BITS;
}

// Sets every plane but the frame's for one pixel, and returns its offset from the centre. Past the
// last pixel the planes are 0.
INLINE int2 planesAt(int* planes, __local const Anchor* anchor, uint index)
{
    const bool exists = index < ANCHOR_PIXELS;
    const uint pixel = min(index, ANCHOR_PIXELS - 1u), row = pixel / ANCHOR_SIDE;
    const int2 at = (int2)(pixel - row * ANCHOR_SIDE, row) - (int)ANCHOR_CENTRE;
    __local const uchar* p = anchor->patch + pixel + 2 * row + STORED_SIDE + 1;
    planes[PLANE_ONES] = exists;
    planes[PLANE_PATCH] = p[0] * exists;
    planes[0] = (p[1] - p[-1]) * exists;
    planes[1] = (p[STORED_SIDE] - p[-STORED_SIDE]) * exists;
    UNROLL
    for (int i = 2; i < UNKNOWNS; ++i)
        planes[i] = planes[i % 2] * (i < 4 ? at.x : at.y);
    return at;
}

// Adds the products of one plane with those up to it, which are a row of the triangle of sums.
INLINE void addProducts(uint* row, const int* planes, int plane)
{
    UNROLL
    for (int other = 0; other < PLANES; ++other)
        if (other <= plane)
            row[other] += planes[plane] * planes[other];
}

// Adds up `count` sums, a constant number, and has the first work-item store them from `first` on.
INLINE void storeTotals(__local Alignment* a, int first, uint* sums, int count,
                        __local Totals* totals)
{
    addUp(sums, count, GROUP, totals + (FEW_REGISTERS ? OPAQUE_ZERO(a->hasEnded) : 0));
    UNROLL
    for (int i = 0; i < MAX_TOTALS; ++i)
        if (i < count && get_local_id(0) == 0)
            a->sums[first + i] = sums[i];
}

// Makes those thirds of the patch's sums that have a bit in `thirds`, a constant.
INLINE void addUpPatch(int thirds, bool isActive, __local Alignment* a,
                       __local const Anchor* anchor, __local Totals* totals)
{
    uint sums[PATCH_SUMS];
    UNROLL
    for (int i = 0; i < PATCH_SUMS / 2; ++i) // SHORT_LOOPS
        sums[2 * i] = sums[2 * i + 1] = 0;
    UNROLL_BY_FOUR
    for (int n = 0; isActive && n < ROLLED(DIV_UP(ANCHOR_PIXELS, GROUP)); ++n) {
        int planes[PLANES];
        planesAt(planes, anchor, n * GROUP + get_local_id(0));
// The loops are written out (FLAT_LOOPS).
#define ADD(plane) addProducts(sums + sumIndex(plane, 0), planes, plane)
        ADD(0), ADD(1), ADD(2), ADD(3), ADD(4), ADD(5), ADD(PLANE_PATCH), ADD(PLANE_ONES);
    }
#define STORE(third)                                                                               \
    if (thirds >> (third)&1)                                                                       \
    storeTotals(a, (third)*PATCH_SUMS / 3, sums + (third)*PATCH_SUMS / 3, PATCH_SUMS / 3, totals)
    STORE(0);
    STORE(1);
    STORE(2);
}

INLINE void addUpFrame(bool isActive, __local Alignment* a, __local const Anchor* anchor,
                       Image frame, const Warp* warp, __local Totals* totals)
{
    uint sums[PLANES];
    UNROLL
    for (int i = 0; i < PLANES; ++i)
        sums[i] = 0;
    UNROLL_BY_FOUR
    for (int n = 0; isActive && n < ROLLED(DIV_UP(ANCHOR_PIXELS, GROUP)); ++n) {
        int planes[PLANES];
        const int2 at = planesAt(planes, anchor, n * GROUP + get_local_id(0));
        planes[PLANE_FRAME] = warpedPixel(frame, warp, at) * planes[PLANE_ONES];
        addProducts(sums, planes, PLANE_FRAME);
    }
    storeTotals(a, PATCH_SUMS, sums, PLANES, totals);
}

// Takes a patch around `point` if the track has none. Returns false if it does not fit the frame.
INLINE bool takePatch(__local Anchor* anchor, __local const Alignment* a, Image frame, float2 point)
{
    Warp warp;
    if (anchor->credit > 0)
        return true;
    if (!placePatch(&warp, a, point.x, point.y, STORED_SIDE / 2, frame.cols, frame.rows))
        return false;
    UNROLL_BY_FOUR
    for (int n = 0; n < DIV_UP(STORED_PIXELS, GROUP); ++n) {
        const uint i = n * GROUP + get_local_id(0), pixel = min(i, STORED_PIXELS - 1u);
        const int value = warpedPixel(
            frame, &warp, (int2)(pixel % STORED_SIDE, pixel / STORED_SIDE) - (ANCHOR_CENTRE + 1));
        if (i == pixel)
            anchor->patch[i] = value;
    }
    return true;
}

// Moves `end`, where the track was followed to from `start`, and returns the track's quality. It
// reads the anchor from `before`, or takes one if that is null, and writes it to `after`. Unless
// `holds`, it only passes the barriers (FEW_BARRIERS).
INLINE float alignToAnchor(bool holds, float2* end, float2 start, Image earlier, Image later,
                           __global const Anchor* before, __global Anchor* after,
                           __local Anchor* anchor, __local Alignment* a, __local Totals* totals)
{
    const bool isFirst = get_local_id(0) == 0;
    UNROLL_BY_FOUR
    for (int n = 0; n < DIV_UP(ANCHOR_WORDS, GROUP); ++n) {
        const int i = n * GROUP + get_local_id(0);
        if (i < ANCHOR_WORDS)
            ((__local uint*)anchor)[i] = before ? ((__global const uint*)before)[i] : 0;
    }
    LOCAL_BARRIER(GROUP);
    if (isFirst)
        startAlignment(a, anchor);
    LOCAL_BARRIER(GROUP);
    bool isActive = holds && takePatch(anchor, a, earlier, start);
    LOCAL_BARRIER(GROUP);
    addUpPatch(FEW_REGISTERS ? 1 : 7, isActive, a, anchor, totals);
    if (FEW_REGISTERS) {
        addUpPatch(2, isActive, a, anchor, totals);
        addUpPatch(4, isActive, a, anchor, totals);
    }
    if (isFirst && isActive)
        factorPatch(a);

    int steps = 0;
    NO_UNROLL
    for (int turn = 0; turn < ANCHOR_STEPS; ++turn) {
        Warp warp;
        isActive =
            isActive && !a->hasEnded &&
            placePatch(&warp, a, (*end).x, (*end).y, ANCHOR_SIDE / 2, later.cols, later.rows);
        addUpFrame(isActive, a, anchor, later, &warp, totals);
        steps += isActive;
        LOCAL_BARRIER(GROUP);
        if (isFirst && isActive)
            alignOnce(a);
        if (isFirst && turn == ANCHOR_STEPS - 1)
            endAlignment(a, anchor, steps);
        LOCAL_BARRIER(GROUP);
    }
    for (int i = get_local_id(0); holds && i < ANCHOR_WORDS; i += GROUP)
        ((__global uint*)after)[i] = ((__local const uint*)anchor)[i];
    *end += (float2)(a->x, a->y);
    return a->correlation;
}
