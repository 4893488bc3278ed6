// SPDX-License-Identifier: Apache-2.0
// Computes LEVELS small pyramid levels in one launch, for any border but BORDER_WRAP.
//
// A group owns a square of one channel in each level, TILE pixels wide in the last. It computes the
// parts of the earlier levels that this needs, halo included, in local memory.
#include "lib/group.cl"
#include "lib/image.cl"
#include "pyramid/binomial.cl"
#include "shared/completion.h"

PARAMETER(LEVELS);      // From 2 to 4.
PARAMETER(TILE);        // The side of a group's square in the last level.
PARAMETER(MOST_ROWS);   // The most rows that a work-item has the registers to compute at once.
PARAMETER(HAS_PLANES);  // Looking for its plane would cost one image 0.6 us on an H100.
PARAMETER(ZERO_BORDER); // The border is BORDER_CONSTANT.

// The side of a group's region. Borders map into that region, so its halo can be clipped.
#define SPAN(level) (((TILE + 3) << (LEVELS - (level))) - 3)

// Pixels [begin, end) of a level.
typedef struct {
    int2 begin, end;
} Region;

INLINE int2 sizeOf(Image image)
{
    return (int2)(image.cols, image.rows);
}

INLINE Region ownedBy(int2 tile, int side, Image level)
{
    const Region owned = {tile * side, min((tile + 1) * side, sizeOf(level))};
    return owned;
}

// Returns the region of `level` that is read to compute region `next` of the level after it.
INLINE Region readBy(Region next, Image level)
{
    const int2 origin = (int2)(level.x, level.y);
    const Region read = {max(origin + 2 * next.begin - 2, (int2)(0)),
                         min(origin + 2 * next.end + 1, sizeOf(level))};
    return read;
}

// Returns the region that a group computes: its own in the last level, else all that is read.
INLINE Region regionOf(bool isLast, Region owned, Region read)
{
    const Region region = {isLast ? owned.begin : read.begin, isLast ? owned.end : read.end};
    return region;
}

// Output rows that a work-item makes, so that a full group covers a region in one go.
#define STRIP_FOR(span) DIV_UP(span, MAX_GROUP / (span))
#define MAX_STRIP (STRIP_FOR(SPAN(1)) < MOST_ROWS ? STRIP_FOR(SPAN(1)) : MOST_ROWS)

// A far smaller borderIndex. Beyond two pixels from the edge it returns an arbitrary valid index.
INLINE int nearIndex(int position, int length, int border)
{
    if (ZERO_BORDER)
        return isInside(position, length) ? position : -1;
    const bool reflects = border != BORDER_REPLICATE && !isInside(position, length);
    return border == BORDER_REFLECT_101 && length == 2
               ? position & 1
               : clamp(reflects ? reflect(position, length, border) : position, 0, length - 1);
}

// Writes `count` border-mapped indices from `position` on, minus `first`. Zeros get negative ones.
INLINE void tapPositions(int* taps, int count, int position, int length, int border, int first)
{
    const bool hasBorder = position < 0 || position + count > length;
    UNROLL
    for (int n = 0; n < 2 * MAX_STRIP + 3; ++n)
        if (n < count)
            taps[n] = position + n - first;
    if (hasBorder) {
        UNROLL
        for (int n = 0; n < 2 * MAX_STRIP + 3; ++n)
            if (n < count)
                taps[n] = nearIndex(position + n, length, border) - first;
    }
}

// Computes `region` of `dst` into `to`, and writes the `owned` part of it to `dst` too. It reads
// `src` itself if `isFirst`, and otherwise src's region `held`, which is in `from`.
INLINE void reduce(Image src, bool isFirst, __local const Src* from, int fromSpan, Region held,
                   Image dst, __local Src* to, int span, Region region, Region owned, int channel,
                   int rounding)
{
    const int strip = isFirst ? MAX_STRIP : 1;
    for (uint i = get_local_id(0); i < span * DIV_UP(span, strip); i += get_local_size(0)) {
        const int2 place = (int2)(i % span, i / span * strip), at = region.begin + place;
        if (at.x >= region.end.x || at.y >= region.end.y)
            continue;
        int cols[2 * MAX_STRIP + 3], rows[2 * MAX_STRIP + 3];
        tapPositions(cols, 5, src.x + 2 * at.x - 2, src.cols, src.border, held.begin.x);
        tapPositions(rows, 2 * strip + 3, src.y + 2 * at.y - 2, src.rows, src.border, held.begin.y);
        Sum across[2 * MAX_STRIP + 3];
        UNROLL
        for (int r = 0; r < 2 * MAX_STRIP + 3; ++r) {
            if (r >= 2 * strip + 3)
                continue;
            Sum values[5];
            UNROLL
            for (int c = 0; c < 5; ++c)
                values[c] = ZERO_BORDER && (rows[r] | cols[c]) < 0 ? 0
                            : isFirst ? ROW(Src, src, rows[r])[(uint)(cols[c] * SRC_CN + channel)]
                                      : from[rows[r] * fromSpan + cols[c]];
            across[r] = binomial(values[0], values[1], values[2], values[3], values[4]);
        }
        UNROLL
        for (int o = 0; o < MAX_STRIP; ++o) {
            const int y = at.y + o;
            if (o >= strip || y >= region.end.y)
                continue;
            const Sum* down = across + 2 * o;
            const Src result =
                normalize256(binomial(down[0], down[1], down[2], down[3], down[4]), rounding);
            to[(place.y + o) * span + place.x] = result;
            if (at.x >= owned.begin.x && y >= owned.begin.y && at.x < owned.end.x &&
                y < owned.end.y && (!IN_RIG || dst.data))
                ROW(Src, dst, y)[at.x * SRC_CN + channel] = result;
        }
    }
}

#if HAS_PLANES
#define LEVEL PLANE
#else
#define LEVEL IMAGE
#endif

// Each level's origin is the centre of the next one's first pixel. Levels past LEVELS are unused.
// In a rig, a level may have no memory.
__kernel void pyrLevels(IMAGE_PARAMETER(src), IMAGE_PARAMETER(first), IMAGE_PARAMETER(second),
                        IMAGE_PARAMETER(third), IMAGE_PARAMETER(fourth), int rounding,
                        COMPLETION_PARAMETER)
{
    __local Src odd[SPAN(1) * SPAN(1)], even[SPAN(2) * SPAN(2)];
    const Image level0 = LEVEL(src), level1 = LEVEL(first), level2 = LEVEL(second),
                level3 = LEVEL(third), level4 = LEVEL(fourth);
    const int channel = get_group_id(0) % SRC_CN, index = get_group_id(0) / SRC_CN;
    const int tilesAcross = DIV_UP(JOIN(level, LEVELS).cols, TILE);
    const int2 tile = (int2)(index % tilesAcross, index / tilesAcross);

    // The levels are written out (FLAT_LOOPS).
#define OWNED(n) ownedBy(tile, (TILE << LEVELS) >> n, level##n)
    const Region region4 = OWNED(4);
    const Region region3 = regionOf(LEVELS == 3, OWNED(3), readBy(region4, level3));
    const Region region2 = regionOf(LEVELS == 2, OWNED(2), readBy(region3, level2));
    const Region region1 = readBy(region2, level1), region0 = ownedBy(0, 0, level0); // NO_TABLES

#define REDUCE(before, n, from, to)                                                                \
    reduce(level##before, n == 1, from, SPAN(before), region##before, level##n, to, SPAN(n),       \
           region##n, OWNED(n), channel, rounding)
    REDUCE(0, 1, even, odd);
    barrier(CLK_LOCAL_MEM_FENCE);
    REDUCE(1, 2, odd, even);
#if LEVELS > 2
    barrier(CLK_LOCAL_MEM_FENCE);
    REDUCE(2, 3, even, odd);
#endif
#if LEVELS > 3
    barrier(CLK_LOCAL_MEM_FENCE);
    REDUCE(3, 4, odd, even);
#endif
    SIGNAL_COMPLETION();
}
