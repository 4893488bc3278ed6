// SPDX-License-Identifier: Apache-2.0
// Two or three small pyramid levels in one launch, for any border but BORDER_WRAP.
//
// A group owns a square of one channel in each level, TILE pixels wide in the third. It makes what
// that needs of the levels before, halo included, in local memory.
#include "lib/binomial.cl"
#include "lib/image.cl"

typedef TYPE_OF(SRC_DEPTH) Pixel;

// A border maps a position into the same span, so the clipped halo is enough. The halo has one more
// pixel on the right for PYR_ARM_COMPUTE's shift.
#define SPAN_2 (2 * TILE + 4)
#define SPAN_1 (2 * SPAN_2 + 4)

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

// What `next` reads of the level before it.
INLINE Region readBy(Region next, Image level)
{
    const Region read = {max(2 * next.begin - 2, 0), min(2 * next.end + 2, sizeOf(level))};
    return read;
}

// The five rows or columns under output `position`, less `first`; negative for zeros.
INLINE void tapPositions(int* taps, int position, int length, int border, int first)
{
    UNROLL
    for (int n = 0; n < 5; ++n)
        taps[n] = position - 2 + n;
    if (position < 2 || position + 2 >= length) {
        UNROLL
        for (int n = 0; n < 5; ++n)
            taps[n] = borderIndex(taps[n], length, border);
    }
    UNROLL
    for (int n = 0; n < 5; ++n)
        taps[n] -= first;
}

// Makes `region` of `dst` from `src`, whose part `held` is in `from` unless it is the first source.
// The result goes to `to`, and what the group owns of it to `dst` too.
INLINE void reduce(Image src, bool isFirst, __local const Pixel* from, int fromStep, Region held,
                   Image dst, __local Pixel* to, int toStep, Region region, Region owned,
                   int channel, int rounding)
{
    for (int i = get_local_id(0); i < toStep * toStep; i += get_local_size(0)) {
        const int2 at = region.begin + (int2)(i % toStep, i / toStep);
        if (at.x >= region.end.x || at.y >= region.end.y)
            continue;
        int cols[5], rows[5];
        tapPositions(cols, src.x + 2 * at.x, src.cols, src.border, held.begin.x);
        tapPositions(rows, src.y + 2 * at.y, src.rows, src.border, held.begin.y);
        Sum across[5];
        UNROLL
        for (int r = 0; r < 5; ++r) {
            Sum values[5];
            UNROLL
            for (int c = 0; c < 5; ++c)
                values[c] = (rows[r] | cols[c]) < 0 ? 0
                            : isFirst ? ROW(Pixel, src, rows[r])[cols[c] * SRC_CN + channel]
                                      : from[rows[r] * fromStep + cols[c]];
            across[r] = binomial(values[0], values[1], values[2], values[3], values[4]);
        }
        const Pixel result =
            normalize256(binomial(across[0], across[1], across[2], across[3], across[4]), rounding);
        to[i] = result;
        if (at.x >= owned.begin.x && at.y >= owned.begin.y && at.x < owned.end.x &&
            at.y < owned.end.y)
            ROW(Pixel, dst, at.y)[at.x * SRC_CN + channel] = result;
    }
}

// Each level's origin is the centre of the next one's first pixel. `third` has no data if only two
// levels are wanted.
__kernel void pyrLevels(IMAGE_PARAMETER(src), IMAGE_PARAMETER(first), IMAGE_PARAMETER(second),
                        IMAGE_PARAMETER(third), int levels, int rounding)
{
    __local Pixel held1[SPAN_1 * SPAN_1], held2[SPAN_2 * SPAN_2];
    const Image src = IMAGE(src), first = IMAGE(first), second = IMAGE(second),
                third = IMAGE(third);
    const int channel = get_group_id(0) % SRC_CN, index = get_group_id(0) / SRC_CN;
    const int tilesAcross = DIV_UP(second.cols, 2 * TILE);
    const int2 tile = (int2)(index % tilesAcross, index / tilesAcross);

    const Region none = {(int2)(0), (int2)(0)};
    const Region owned2 = ownedBy(tile, 2 * TILE, second);
    const Region region3 = levels == 3 ? ownedBy(tile, TILE, third) : none;
    const Region region2 = levels == 3 ? readBy(region3, second) : owned2;
    const Region region1 = readBy(region2, first);

    reduce(src, true, held2, 0, none, first, held1, SPAN_1, region1, ownedBy(tile, 4 * TILE, first),
           channel, rounding);
    barrier(CLK_LOCAL_MEM_FENCE);
    reduce(first, false, held1, SPAN_1, region1, second, held2, SPAN_2, region2, owned2, channel,
           rounding);
    barrier(CLK_LOCAL_MEM_FENCE);
    reduce(second, false, held2, SPAN_2, region2, third, held1, TILE, region3, region3, channel,
           rounding);
}
