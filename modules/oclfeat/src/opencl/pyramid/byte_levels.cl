// SPDX-License-Identifier: Apache-2.0
// The counterpart of pyr_levels.cl for the usual pyramid: one channel of bytes, PYR_OPENCV and
// BORDER_REFLECT_101. It computes four pixels to a word, with dot products.
//
// A group owns a rectangle of each level. It keeps that in local memory as a *region*, with the
// halo that the later levels read. A region has whole words and ignores the image's edges, so some
// of its pixels are meaningless; no owned pixel depends on those.
#include "lib/image.cl"
#include "shared/completion.h"
#include "shared/group.h"

PARAMETER(LEVELS);     // From 2 to 4.
PARAMETER(OWNED_COLS); // A group's rectangle in the source. In the last level it has whole words.
PARAMETER(OWNED_ROWS);
PARAMETER(ROWS);    // The most rows that a work-item computes at once.
PARAMETER(ALIGNED); // The source's rows start and end on multiples of 8 bytes.
PARAMETER(HAS_PLANES);

#define INPUT_ROWS (2 * ROWS + 3)

// Level n's halo has so many pixels to the right and below, and twice as many on the other sides.
#define HALO(n) ((1 << LEVELS >> (n)) - 1)
#define WORDS_BEFORE(n) DIV_UP(2 * HALO(n), 4)
#define REGION_WORDS(n) (WORDS_BEFORE(n) + (OWNED_COLS >> (n)) / 4 + DIV_UP(HALO(n), 4))
#define REGION_ROWS(n) ((OWNED_ROWS >> (n)) + 3 * HALO(n))

// The last strip may read beyond a region.
#define ROOM_FOR(n) (REGION_WORDS(n) * (REGION_ROWS(n) + 2 * ROWS - 2))

// Returns, as bytes, the weights of the five columns around one that has so many `after` it. Those
// of columns outside the image have moved to their mirror images.
INLINE uint2 weightsAround(bool isFirst, int after)
{
    if (isFirst)
        return (uint2)(after == 0   ? 0x00100000
                       : after == 1 ? 0x08080000
                                    : 0x08060000,
                       after > 1 ? 2 : 0);
    return (uint2)(after == 0 ? 0x00060802 : after == 1 ? 0x04070401 : 0x04060401, after > 1);
}

// Returns the sums across of two pixels, in 16-bit halves. They are centred on bytes 0 and 2 of
// `middle`. Each is 8 too large, which rounds the result.
INLINE uint sumTwo(uint before, uint middle, uint after, uint2 even, uint2 odd)
{
    const uint low = addByteProducts(8, before, even.x << 16);
    const uint high = addByteProducts(8, after, odd.y);
    return addByteProducts(low, middle, shiftBytes(even.x, even.y, 2)) +
           (addByteProducts(high, middle, odd.x) << 16);
}

// Replaces those of the five rows around `centre` that lie outside the image.
INLINE void mirrorRows(uint2* across, int centre, int rows)
{
    if (centre + 1 == rows) {
        across[3] = centre == 0 ? across[2] : across[1];
        across[4] = centre == 0 ? across[2] : across[0];
    }
    if (centre + 2 == rows)
        across[4] = across[2];
    if (centre == 0) {
        across[0] = across[4];
        across[1] = across[3];
    }
}

// Loads the words from x - 4 to x + 8 in the rows from y on. Pixels outside the image are
// meaningless, and so are those after the first of the last word.
INLINE void loadSource(uint4* words, Image src, int x, int y)
{
    // No load may pass the image's end, so a word that does is put together from bytes.
    __global const uchar* end = ROW(uchar, src, src.rows - 1) + src.cols;
    const int rest = ALIGNED ? 0 : (uintptr_t)end % 4;
    uint last = 0;
    UNROLL
    for (int i = 0; i < 3; ++i)
        last |= LOAD_IF(i < rest, end - rest + i, end - 1, 0) << 8 * i;
    UNROLL
    for (int r = 0; r < INPUT_ROWS; ++r) {
        __global const uchar* at = src.data + x + rowOffset(src, clamp(y + r, 0, src.rows - 1));
        const int phase = ALIGNED ? 0 : (uintptr_t)at % 4;
        __global const uint* from = (__global const uint*)(at - phase);
        const uint before = x > 0 ? from[-1] : 0;
        if (ALIGNED) {
            words[r] =
                (uint4)(before, *(__global const uint2*)from, x + 8 < src.cols ? from[2] : 0);
            continue;
        }
        const int room = end - at + phase;
        const uint first = room >= 4 ? from[0] : last, second = room >= 8 ? from[1] : last,
                   third = room >= 12 ? from[2] : last;
        words[r] = (uint4)(shiftBytes(before, first, phase), shiftBytes(first, second, phase),
                           shiftBytes(second, third, phase), shiftBytes(third, 0, phase));
    }
}

// The same from level n's region, starting at one of its words and rows.
INLINE void loadRegion(uint4* words, int rows, __local const uint* region, int n, int word, int top)
{
    const int4 at = clamp(word + (int4)(0, 1, 2, 3), (int4)(0), (int4)(REGION_WORDS(n) - 1));
    UNROLL
    for (int r = 0; r < INPUT_ROWS; ++r) {
        __local const uint* from = region + (top + r) * REGION_WORDS(n);
        if (r < rows)
            words[r] = (uint4)(from[at.x], from[at.y], from[at.z], from[at.w]);
    }
}

// Computes the word at pixel `at` of the level after `src`, and those below it.
INLINE void reduceStrip(uint* results, int strip, const uint4* words, Image src, int2 at)
{
    uint2 weights[4], across[INPUT_ROWS];
    UNROLL
    for (int c = 0; c < 4; ++c)
        weights[c] = weightsAround(c == 0 && at.x == 0, src.cols - 1 - 2 * (at.x + c));
    UNROLL
    for (int r = 0; r < INPUT_ROWS; ++r)
        if (r < 2 * strip + 3)
            across[r] = (uint2)(sumTwo(words[r].x, words[r].y, words[r].z, weights[0], weights[1]),
                                sumTwo(words[r].y, words[r].z, words[r].w, weights[2], weights[3]));
    if (at.y <= 0 || 2 * (at.y + strip) >= src.rows) {
        UNROLL
        for (int o = 0; o < ROWS; ++o)
            if (o < strip)
                mirrorRows(across + 2 * o, 2 * (at.y + o), src.rows);
    }
    UNROLL
    for (int o = 0; o < ROWS; ++o) {
        const uint2* down = across + 2 * o;
        if (o < strip) {
            const uint2 sums = down[0] + down[4] + 4 * (down[1] + down[3]) + 6 * down[2];
            results[o] = joinHighBytes(sums.x, sums.y);
        }
    }
}

// Writes those words of a strip that lie in the `rows` rows from row `first` on.
INLINE void storeStrip(Image dst, int2 at, const uint* results, int strip, int first, int rows)
{
    __global uchar* to = dst.data + (dst.offset + at.y * (long)dst.step + at.x);
    if (at.x + 4 <= dst.cols && ((uintptr_t)to | dst.step) % 4 == 0) {
        UNROLL
        for (int o = 0; o < ROWS; ++o, to += (uint)dst.step)
            if (o < strip && isInside(at.y + o - first, rows))
                *(__global uint*)to = results[o];
        return;
    }
    UNROLL
    for (int o = 0; o < ROWS; ++o, to += (uint)dst.step) {
        UNROLL
        for (int c = 0; c < 4; ++c)
            if (o < strip && isInside(at.y + o - first, rows) && at.x + c < dst.cols)
                to[c] = results[o] >> 8 * c;
    }
}

// Computes level n's region into `to`, and writes the owned part to `dst` too. Level 1 reads `src`,
// and the others its region in `from`. A work-item goes down a strip that is one word wide.
INLINE void reduce(int n, Image src, __local const uint* from, Image dst, __local uint* to,
                   int2 tile)
{
    const int2 owned = (int2)(OWNED_COLS, OWNED_ROWS) >> n, corner = tile * owned;
    const int cols = REGION_WORDS(n), rows = REGION_ROWS(n);
    const int strip = min(DIV_UP(rows, MAX_GROUP / cols), ROWS);
    NO_UNROLL
    for (uint i = get_local_id(0); i < cols * DIV_UP(rows, strip); i += get_local_size(0)) {
        const int word = (int)(i % cols) - WORDS_BEFORE(n), top = i / cols * strip;
        const int2 at = corner + (int2)(4 * word, top - 2 * HALO(n));
        uint results[ROWS];
        UNROLL
        for (int o = 0; o < ROWS; ++o)
            results[o] = 0;
        if (isInside(at.x, dst.cols) && at.y + strip > 0 && at.y < dst.rows) {
            uint4 words[INPUT_ROWS];
            if (n == 1)
                loadSource(words, src, 2 * at.x, 2 * at.y - 2);
            else
                loadRegion(words, 2 * strip + 3, from, n - 1, WORDS_BEFORE(n - 1) + 2 * word - 1,
                           2 * top);
            reduceStrip(results, strip, words, src, at);
            if (isInside(word, owned.x / 4) && (!IN_RIG || dst.data))
                storeStrip(dst, at, results, strip, corner.y, min(owned.y, dst.rows - corner.y));
        }
        UNROLL
        for (int o = 0; o < ROWS; ++o)
            if (n < LEVELS && o < strip && top + o < rows)
                to[(top + o) * cols + i % cols] = results[o];
    }
}

#if HAS_PLANES
#define LEVEL PLANE
#else
#define LEVEL IMAGE
#endif

// Levels past LEVELS are unused. In a rig, a level may have no memory.
__kernel void byteLevels(IMAGE_PARAMETER(src), IMAGE_PARAMETER(first), IMAGE_PARAMETER(second),
                         IMAGE_PARAMETER(third), IMAGE_PARAMETER(fourth), COMPLETION_PARAMETER)
{
    __local uint odd[ROOM_FOR(1)], even[ROOM_FOR(2)];
    const Image level0 = LEVEL(src), level1 = LEVEL(first), level2 = LEVEL(second),
                level3 = LEVEL(third), level4 = LEVEL(fourth);
    const uint index = get_group_id(0), tilesAcross = DIV_UP(level0.cols, OWNED_COLS);
    const int2 tile = (int2)(index % tilesAcross, index / tilesAcross);

    // The levels are written out (FLAT_LOOPS).
    reduce(1, level0, even, level1, odd, tile);
    barrier(CLK_LOCAL_MEM_FENCE);
    reduce(2, level1, odd, level2, even, tile);
#if LEVELS > 2
    barrier(CLK_LOCAL_MEM_FENCE);
    reduce(3, level2, even, level3, odd, tile);
#endif
#if LEVELS > 3
    barrier(CLK_LOCAL_MEM_FENCE);
    reduce(4, level3, odd, level4, even, tile);
#endif
    SIGNAL_COMPLETION();
}
