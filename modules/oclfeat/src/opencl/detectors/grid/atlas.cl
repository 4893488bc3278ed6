// SPDX-License-Identifier: Apache-2.0
// A part's atlas (see shared/grid.h), and the steps from its pixels to its FAST maxima. A barrier
// must separate each step from the next.
#include "detectors/grid/atlas_fast.cl"
#include "detectors/ties.cl"
#include "lib/group.cl"
#include "pyramid/level.cl"

typedef struct {
    GridLevel level;
    int left, top, cols, rows; // As in GridPatch.
    // The pixels to score: the part and its ring, except those too near the level's edge to be
    // corners. The coordinates are relative to the ring's first pixel.
    int2 scoredBegin, scoredEnd;
} Patch;

// The lists identify a pixel by its *place*: its index in the atlas.
typedef struct {
    Quad pixels[ATLAS_BYTES / sizeof(Quad)], scores[ATLAS_BYTES / sizeof(Quad)];
    union {
        ushort likely[MAX_SCORED];
        ulong keys[MAX_MAXIMA]; // The keys of the maxima, once `likely` is no longer needed.
    } work;
    ushort maxima[MAX_MAXIMA];
    Patch patches[MAX_PATCHES];
} Atlas;

INLINE void findPatches(__local Atlas* atlas, __global const int* tables, GridParts parts, int part)
{
    __global const GridPatch* patches = (__global const GridPatch*)(tables + parts.patchTable);
    NO_UNROLL
    for (int n = get_local_id(0); n < parts.patches; n += get_local_size(0)) {
        const GridPatch own = patches[part * parts.patches + n];
        __global const GridLevel* level = (__global const GridLevel*)tables + own.level;
        const int2 ring = (int2)(own.left, own.top) - 1;
        const int2 end = min((int2)(own.cols, own.rows) + 2,
                             (int2)(level->across.pixels, level->down.pixels) - 3 - ring);
        __local Patch* patch = &atlas->patches[n]; // IN_PLACE
        patch->level = *level;
        patch->left = own.left;
        patch->top = own.top;
        patch->cols = own.cols;
        patch->rows = own.rows;
        patch->scoredBegin = max(3 - ring, (int2)(0));
        patch->scoredEnd = own.cols > 0 ? end : (int2)(0);
    }
}

// Converts a strip's number to its column and row among the patch's strips.
INLINE int2 stripOf(int number, __local const Strips* strips)
{
    const int own = number - strips->first, down = own * strips->reciprocal >> 16;
    return (int2)(own - down * strips->across, down);
}

// Loads a strip that is four pixels wide. Pixels outside the image get arbitrary values.
INLINE void loadStrip(uint words[LOADED_ROWS][SRC_BYTES], Image image, int x, int y)
{
    if (x >= 0 && x + 8 <= image.cols && y >= 0 && y + LOADED_ROWS <= image.rows) {
        // The fast path loads whole words, one more than four pixels fill, and shifts them.
        const uint skew = (uint)(uintptr_t)image.data % 4;
        uint at = rowOffset(image, y) + x * SRC_BYTES + skew;
        UNROLL
        for (int r = 0; r < LOADED_ROWS; ++r, at += image.step) {
            __global const uint* from = (__global const uint*)(image.data - skew + (at & ~3u));
            UNROLL
            for (int w = 0; w < SRC_BYTES; ++w)
                words[r][w] = shiftBytes(from[w], from[w + 1], at % 4);
        }
        return;
    }
    UNROLL
    for (int r = 0; r < LOADED_ROWS; ++r) {
        const uint row = rowOffset(image, clamp(y + r, 0, image.rows - 1));
        UNROLL
        for (int w = 0; w < SRC_BYTES; ++w)
            words[r][w] = 0;
        UNROLL
        for (int c = 0; c < 4; ++c) {
            const uint at = row + clamp(x + c, 0, image.cols - 1) * SRC_BYTES;
            words[r][c * SRC_BYTES / 4] += (uint) * (__global const Src*)(image.data + at)
                                           << c * SRC_BYTES % 4 * 8;
        }
    }
}

// Loads the atlas's pixels and clears its scores.
INLINE void loadAtlas(__local Atlas* atlas, Image frame, __global uchar* pyramid)
{
    __local const Patch* patch = atlas->patches;
    const int strips = patch->level.loads.inAtlas;
    NO_UNROLL
    for (int number = get_local_id(0); number < strips; number += get_local_size(0)) {
        while (number >= patch->level.loads.end)
            ++patch;
        const int2 strip = stripOf(number, &patch->level.loads);
        const int top = patch->level.atlasTop + LOADED_ROWS * strip.y;
        const int rows = patch->level.atlasEnd - top;
        uint words[LOADED_ROWS][SRC_BYTES];
        loadStrip(words, GRID_LEVEL_IMAGE(&patch->level, frame, pyramid),
                  patch->left - PATCH_LEFT + 4 * strip.x,
                  patch->top - PATCH_TOP + LOADED_ROWS * strip.y);
        const int first = top * ATLAS_QUADS + strip.x;
        UNROLL
        for (int r = 0; r < LOADED_ROWS; ++r) {
            if (r >= rows)
                continue;
            UNROLL
            for (int w = 0; w < SRC_BYTES; ++w) {
                ((__local uint*)&atlas->pixels[first + r * ATLAS_QUADS])[w] = words[r][w];
                ((__local uint*)&atlas->scores[first + r * ATLAS_QUADS])[w] = 0;
            }
        }
    }
}

// Returns a mask for likelyCorners of the pixels in [begin, end), relative to the strip's start.
INLINE uint bitsWithin(int2 begin, int2 end)
{
    const int2 first = max(begin, (int2)(0)), last = clamp(end, (int2)(0), (int2)(4));
    const uint cols = (1u << last.x) - 1 & ~0u << first.x;
    return cols * 0x1111u & (1u << 4 * last.y) - 1 & ~0u << 4 * first.y;
}

// Lists the pixels that may be corners. `count` must start at 0, here and in listMaxima.
INLINE void listLikely(__local Atlas* atlas, int threshold, __local int* count)
{
    __local const Patch* patch = atlas->patches;
    const int strips = patch->level.tests.inAtlas;
    NO_UNROLL
    for (int number = get_local_id(0); number < strips; number += get_local_size(0)) {
        while (number >= patch->level.tests.end)
            ++patch;
        const int2 at = stripOf(number, &patch->level.tests) * (int2)(4, TESTED_ROWS);
        const int first =
            (patch->level.atlasTop + PATCH_TOP - 1 + at.y) * ATLAS_COLS + PATCH_LEFT - 1 + at.x;
        uint bits = likelyCorners(atlas->pixels + (uint)first / 4, threshold) &
                    bitsWithin(patch->scoredBegin - at, patch->scoredEnd - at);
        if (!bits)
            continue;
        __local ushort* next = atlas->work.likely + atomic_add(count, (int)popcount(bits));
        do {
            const int bit = 31 - clz(bits);
            bits ^= 1u << bit;
            *next++ = first + bit + (bit >> 2) * (ATLAS_COLS - 4);
        } while (bits);
    }
}

INLINE void scoreLikely(__local Atlas* atlas, int threshold, int count)
{
    NO_UNROLL
    for (int i = get_local_id(0); i < count; i += get_local_size(0)) {
        const int place = atlas->work.likely[i];
        const int contrast = contrastAt((__local const Src*)atlas->pixels + place);
        if (contrast > threshold)
            ((__local Src*)atlas->scores)[place] = contrast - 1;
    }
}

// Lists the maxima. Those in the ring around a part may be false, since no scores lie beyond it.
INLINE void listMaxima(__local Atlas* atlas, int likely, __local int* count)
{
    NO_UNROLL
    for (int i = get_local_id(0); i < likely; i += get_local_size(0)) {
        const int place = atlas->work.likely[i];
        __local const Src* score = (__local const Src*)atlas->scores + place;
        if (*score == 0)
            continue;
        Src around[9];
        UNROLL
        for (int n = 0; n < 9; ++n)
            around[n] = score[(n / 3 - 1) * ATLAS_COLS + n % 3 - 1];
        if (isMaximum(around))
            atlas->maxima[atomic_inc(count)] = place;
    }
}

// Returns the patch that holds a place of the atlas, and sets `pixel` to its position in the level.
INLINE __local const Patch* locate(__local const Atlas* atlas, uint place, int2* pixel)
{
    const int row = place / ATLAS_COLS, col = place % ATLAS_COLS;
    __local const Patch* patch = atlas->patches;
    while (row >= patch->level.atlasEnd)
        ++patch;
    *pixel = (int2)(patch->left + col - PATCH_LEFT,
                    patch->top + row - patch->level.atlasTop - PATCH_TOP);
    return patch;
}

// Whether the pixel belongs to the part itself, and not to the ring around it.
INLINE bool isInPart(__local const Patch* patch, int2 pixel)
{
    return isInside(pixel.x - patch->left, patch->cols) &&
           isInside(pixel.y - patch->top, patch->rows);
}
