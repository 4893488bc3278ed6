// SPDX-License-Identifier: Apache-2.0
// Computes several levels of a pyramid in one launch, each from the one before as cv::resize does
// with INTER_LINEAR_EXACT. It supports one channel of 8 or 16 bits.
//
// A group owns a rectangle of each level. It computes a slightly larger region, all that its share
// of the next level reads, and keeps that in local memory.
#include "lib/image.cl"
#include "lib/source.cl"
#include "shared/completion.h"
#include "shared/resize.h"

PARAMETER(IS_MASK); // See pyramid::Layout.

#define FRACTION_BITS (8 * SRC_BYTES)
#define REGION_PIXELS (RESIZE_REGION_BYTES / SRC_BYTES)
#if SRC_DEPTH == DEPTH_8U
typedef uint Wide;
#else
typedef ulong Wide;
#endif

typedef struct {
    int2 begin, ownedEnd, end;
} Region;

INLINE Region regionOf(ResizedLevel level, __global const int* tables, int2 tile)
{
    __global const int* cols = tables + level.across.spans + 2 * tile.x;
    __global const int* rows = tables + level.down.spans + 2 * tile.y;
    const Region region = {(int2)(cols[0], rows[0]), (int2)(cols[2], rows[2]),
                           (int2)(cols[1], rows[1])};
    return region;
}

INLINE Wide blend(Wide first, Wide second, int fraction)
{
    return first * ((1 << FRACTION_BITS) - fraction) + second * fraction;
}

INLINE Src fromSource(Src pixel)
{
    return IS_MASK && pixel != 0 ? UCHAR_MAX : pixel;
}

INLINE Src rounded(Wide blended)
{
    const Src pixel = (blended + ((Wide)1 << (2 * FRACTION_BITS - 1))) >> (2 * FRACTION_BITS);
    return IS_MASK && pixel != UCHAR_MAX ? 0 : pixel;
}

// Computes `region` of a level from the level before: from `src` if `isFirst`, and otherwise from
// its region `held`, which is in `from`. A work-item goes down a strip that is one pixel wide.
INLINE void resizeRegion(Image src, bool isFirst, __local const Src* from, Region held,
                         ResizedLevel level, Region region, __global const int* tables,
                         __local Src* to, __global uchar* pyramid)
{
    const int2 size = region.end - region.begin;
    const int stripsDown = max(smallQuotient(get_local_size(0), size.x), 1);
    const int stripRows = smallQuotient(size.y + stripsDown - 1, stripsDown);
    NO_UNROLL
    for (int strip = get_local_id(0); strip < size.x * stripsDown; strip += get_local_size(0)) {
        const int down = smallQuotient(strip, size.x);
        const int2 place = (int2)(strip - down * size.x, down * stripRows),
                   at = region.begin + place;
        const int rows = min(stripRows, size.y - place.y);
        const int ownedRows = at.x < region.ownedEnd.x ? region.ownedEnd.y - at.y : 0;
        const int2 col = ((__global const int2*)(tables + level.across.taps))[at.x];
        __global const int2* rowTaps = (__global const int2*)(tables + level.down.taps) + at.y;
        const int heldColumn = col.x - held.begin.x - held.begin.y * RESIZE_REGION_COLS;
        __local Src* kept = to + place.y * RESIZE_REGION_COLS + place.x;
        uint stored = level.offset + at.y * (uint)level.step + at.x * SRC_BYTES;
        UNROLL_BY_FOUR
        for (int r = 0; r < rows; ++r, stored += level.step) {
            const int2 row = rowTaps[r];
            Wide upper, lower;
            if (isFirst) {
                __global const Src* above = ROW(Src, src, row.x) + (uint)col.x;
                __global const Src* below = ROW(Src, src, row.x + 1) + (uint)col.x;
                upper = blend(fromSource(above[0]), fromSource(above[1]), col.y);
                lower = blend(fromSource(below[0]), fromSource(below[1]), col.y);
            } else {
                __local const Src* above = from + (heldColumn + row.x * RESIZE_REGION_COLS);
                upper = blend(above[0], above[1], col.y);
                lower = blend(above[RESIZE_REGION_COLS], above[RESIZE_REGION_COLS + 1], col.y);
            }
            const Src pixel = rounded(blend(upper, lower, row.y));
            kept[r * RESIZE_REGION_COLS] = pixel;
            if (r < ownedRows)
                *(__global Src*)(pyramid + stored) = pixel;
        }
    }
}

// Makes the tables' levels [first, end) from `src`, the level before them.
__kernel void resizeLevels(IMAGE_PARAMETER(src), __global uchar* pyramid,
                           __global const int* tables, int first, int end, int tilesAcross,
                           COMPLETION_PARAMETER)
{
    __local Src regions[2][REGION_PIXELS];
    __global const ResizedLevel* levels = (__global const ResizedLevel*)tables;
    const Image src = IMAGE(src);
    const int2 tile =
        (int2)((int)get_group_id(0) % tilesAcross, (int)get_group_id(0) / tilesAcross);

    Region held = regionOf(levels[first], tables, tile);
    resizeRegion(src, true, regions[0], held, levels[first], held, tables, regions[first % 2],
                 pyramid);
    for (int n = first + 1; n < end; ++n) {
        const ResizedLevel level = levels[n];
        const Region region = regionOf(level, tables, tile);
        barrier(CLK_LOCAL_MEM_FENCE);
        resizeRegion(src, false, regions[(n - 1) % 2], held, level, region, tables, regions[n % 2],
                     pyramid);
        held = region;
    }
    SIGNAL_COMPLETION();
}
