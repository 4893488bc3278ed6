// SPDX-License-Identifier: Apache-2.0
// ORB's two cuts, with the sort between them; see shared/orb.h.
#include "lib/block.cl"
#include "pyramid/level.cl"
#include "shared/completion.h"
#include "shared/corner.h"
#include "shared/grid.h"
#include "shared/list.h"
#include "shared/orb.h"

#define MOST_LEVELS (1 << (64 - ORB_LEVEL_SHIFT))
#define PIXEL_MASK ((1u << ORB_PIXEL_BITS) - 1)

#define HARRIS_SIDE (HARRIS_BLOCK + 2)

// Returns the sums of dx dx, dx dy and dy dy along the middle one of three rows.
INLINE int3 productsAlong(const BlockRow* rows)
{
    int smoothed[HARRIS_SIDE], rise[HARRIS_SIDE];
    UNROLL
    for (int c = 0; c < HARRIS_SIDE; ++c) {
        smoothed[c] = byteAt(&rows[0], c) + 2 * byteAt(&rows[1], c) + byteAt(&rows[2], c);
        rise[c] = byteAt(&rows[2], c) - byteAt(&rows[0], c);
    }
    int xx = 0, xy = 0, yy = 0;
    UNROLL
    for (int c = 0; c < HARRIS_BLOCK; ++c) {
        const int dx = smoothed[c + 2] - smoothed[c];
        const int dy = rise[c] + 2 * rise[c + 1] + rise[c + 2];
        xx += dx * dx;
        xy += dx * dy;
        yy += dy * dy;
    }
    return (int3)(xx, xy, yy);
}

// Returns Harris's response at a pixel. It loads three rows at a time, and keeps the last two.
INLINE float harrisAt(Image image, int2 pixel)
{
    BlockRow rows[5];
    int3 sums = 0;
    UNROLL
    for (int top = 0; top < HARRIS_SIDE; top += 3) {
        loadBlock(rows + 2, HARRIS_SIDE, 3, image, pixel - HARRIS_SIDE / 2 + (int2)(0, top));
        if (top > 0)
            sums += productsAlong(rows) + productsAlong(rows + 1);
        sums += productsAlong(rows + 2);
        rows[0] = rows[3];
        rows[1] = rows[4];
    }
    return harrisOf(sums.x, sums.y, sums.z);
}

// Returns the highest score that `wanted` candidates reach, or 0. No candidate scores 255.
INLINE int leastScore(__global const int* byScore, uint wanted)
{
    uint reaching = 0;
    int least = 0;
    _Pragma("unroll 17") for (int score = FAST_SCORES - 1; score > 0; --score)
    {
        reaching += byScore[score];
        least += reaching >= wanted;
    }
    return least;
}

// The first cut. Each level has `groupsEach` groups, and the list must start empty.
__kernel void shortlist(IMAGE_PARAMETER(frame), __global uchar* pyramid,
                        __global const GridLevel* levels, OrbRules rules, int groupsEach,
                        __global const int* firstSlots, __global OrbCounts* counts,
                        __global const int* pixels, __global const uchar* scores,
                        __global ListHeader* list, int capacity, COMPLETION_PARAMETER)
{
    const int level = get_group_id(0) / groupsEach, stride = groupsEach * get_local_size(0);
    const int end = INPUTS_COMPLETE() ? firstSlots[level] + counts[level].candidates : 0;
    int slot = firstSlots[level] + (int)get_global_id(0) - level * stride;
    const Image image = GRID_LEVEL_IMAGE(levels + level, IMAGE(frame), pyramid);
    const int least =
        slot < end ? leastScore(counts[level].byScore, shortlistLength(rules, level)) : 0;
    NO_UNROLL
    for (; slot < end; slot += stride) {
        if (scores[slot] < least)
            continue;
        const int place = atomic_inc(&list->needed);
        if (place >= capacity)
            continue;
        const int index = pixels[slot];
        const int2 pixel = (int2)(index % image.cols, index / image.cols);
        const float response = rules.byHarris ? harrisAt(image, pixel) : scores[slot];
        const Corner corner = {(ulong)~level << ORB_LEVEL_SHIFT |
                                   (ulong)strengthOf(as_uint(response)) << ORB_PIXEL_BITS |
                                   (~index & PIXEL_MASK),
                               pixel.x, pixel.y};
        ENTRIES(Corner, list)[place] = corner;
        atomic_inc(&list->count);
        atomic_inc(&counts[level].shortlisted);
    }
    SIGNAL_COMPLETION();
}

// Counts the first `wanted` of `count` sorted corners, plus those that tie with the last of them.
INLINE int countWithTies(__global const Corner* corners, int count, int wanted)
{
    if (count <= wanted || wanted == 0)
        return min(count, wanted);
    const ulong least = corners[wanted - 1].key & ~(ulong)PIXEL_MASK;
    if (corners[wanted].key < least)
        return wanted;
    for (int step = 1 << (31 - clz(count)); step > 0; step /= 2)
        if (wanted + step <= count && corners[wanted + step - 1].key >= least)
            wanted += step;
    return wanted;
}

// The second cut, on the sorted shortlist. Its results have keypointKeys and image positions.
__kernel void keepBest(__global const ListHeader* from, __global const GridLevel* levels,
                       int levelCount, OrbRules rules, __global const OrbCounts* counts,
                       __global ListHeader* to, COMPLETION_PARAMETER)
{
    if (!INPUTS_COMPLETE())
        levelCount = 0;
    __local int starts[MOST_LEVELS], kept[MOST_LEVELS];
    NO_UNROLL
    for (int level = get_local_id(0); level < levelCount; level += get_local_size(0)) {
        int start = 0;
        for (int before = 0; before < level; ++before)
            start += counts[before].shortlisted;
        starts[level] = start;
        kept[level] = countWithTies(ENTRIES(const Corner, from) + start, counts[level].shortlisted,
                                    shareOf(rules.shares, rules.features, level));
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    int level = 0, before = 0;
    for (int place = get_global_id(0); level < levelCount; place += get_global_size(0)) {
        while (level < levelCount && place >= before + kept[level])
            before += kept[level++];
        if (level == levelCount)
            break;
        const Corner own = ENTRIES(const Corner, from)[starts[level] + place - before];
        __global const float* positions = (__global const float*)levels;
        const Corner corner = {
            keypointKey((uint)(own.key >> ORB_PIXEL_BITS),
                        levels[level].firstIndex + (~(uint)own.key & PIXEL_MASK)),
            positions[levels[level].across.positions + (int)own.x],
            positions[levels[level].down.positions + (int)own.y]};
        ENTRIES(Corner, to)[place] = corner;
    }
    if (get_global_id(0) == 0) {
        const ListHeader header = {before, from->needed};
        *to = header;
    }
    SIGNAL_COMPLETION();
}
