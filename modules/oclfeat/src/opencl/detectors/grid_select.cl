// SPDX-License-Identifier: Apache-2.0
// The best candidates of each GridDetector cell, as the keys of detectors/grid.hpp, in any order.
//
// A group takes one cell. In each round it collects maxima until its local buffer is full, turns
// them into keys and keeps the best. Almost every cell needs one round.
//
// MEASURE  ranks by this corner measure; undefined to rank by the FAST score
// KEPT     the most that a cell can keep; if more are wanted, every candidate is listed
#include "detectors/grid.cl"
#include "detectors/maxima.cl"
#include "lib/group.cl"
#include "lib/list.cl"

#define SLOTS (2 * KEPT)
#define INDEX_MASK 0x7fffffff

// detectors/grid_device.cpp's DeviceRules.
typedef struct {
    int threshold, perCell, margin, blockSize, trackCount;
    float trackRadius, scale, k;
} Rules;

#ifdef MEASURE
#include "corners/measure.cl"

#if EXACT_SUMS
typedef int Value;
#else
typedef float Value;
#endif

// response.cl's answer for one pixel, with a Sobel aperture of 3.
INLINE float responseAt(Image image, int2 at, Rules rules)
{
    Value xx = 0, xy = 0, yy = 0;
    const int2 corner = at - rules.blockSize / 2;
    for (int r = 0; r < rules.blockSize; ++r) {
        const int y = borderIndex(corner.y + r, image.rows, image.border);
        const __global Src* above = ROW(Src, image, abs(y - 1));
        const __global Src* row = ROW(Src, image, y);
        const __global Src* below = ROW(Src, image, y + 1 < image.rows ? y + 1 : y - 1);
        for (int c = 0; c < rules.blockSize; ++c) {
            const int x = borderIndex(corner.x + c, image.cols, image.border);
            const int left = abs(x - 1), right = x + 1 < image.cols ? x + 1 : x - 1;
            const Value dx = above[right] - above[left] + 2 * (row[right] - row[left]) +
                             below[right] - below[left];
            const Value dy =
                below[left] - above[left] + 2 * (below[x] - above[x]) + below[right] - above[right];
            xx += dx * dx;
            xy += dx * dy;
            yy += dy * dy;
        }
    }
    return measure(xx, xy, yy, rules.scale, rules.k);
}
#endif

// The tracks are sorted by y, so only a band of them can be near.
INLINE bool isNearTrack(float2 at, __global const float2* tracks, Rules rules)
{
    int first = 0;
    for (int end = rules.trackCount; first < end;) {
        const int middle = (first + end) / 2;
        if (at.y - tracks[middle].y > rules.trackRadius)
            first = middle + 1;
        else
            end = middle;
    }
    for (int i = first; i < rules.trackCount && tracks[i].y - at.y <= rules.trackRadius; ++i) {
        const float2 d = at - tracks[i];
        if (d.x * d.x + d.y * d.y < rules.trackRadius * rules.trackRadius)
            return true;
    }
    return false;
}

typedef struct {
    Image frame, mask;
    __global uchar* workspace;
    __global const GridLevel* levels;
    __global const int* tables;
    __global const float2* tracks;
} Frame;

// The key of a maximum, given as (level, pixel in it), or 0 if it is dropped.
INLINE ulong keyOf(ulong maximum, Frame f, Rules rules)
{
    __global const GridLevel* level = f.levels + (maximum >> 32);
    const uint pixel = (uint)maximum;
    const int2 at = (int2)(pixel % level->cols, pixel / level->cols);
    const float2 position = (float2)(as_float(f.tables[level->colPositions + at.x]),
                                     as_float(f.tables[level->rowPositions + at.y]));
    const int score = ROW(Src, scoresOf(level, f.workspace), at.y)[at.x];
    if (f.mask.data) {
        const int2 rounded = min(convert_int2_rte(position), (int2)(f.mask.cols, f.mask.rows) - 1);
        if (!ROW(uchar, f.mask, rounded.y)[rounded.x])
            return 0;
    }
    if (isNearTrack(position, f.tracks, rules))
        return 0;
#ifdef MEASURE
    const uint bits = as_uint(responseAt(imageOf(level, f.frame, f.workspace), at, rules));
#else
    const uint bits = as_uint((float)score);
#endif
    const uint ordered = bits >> 31 ? -bits : bits | 0x80000000u;
    return (ulong)(score >= rules.threshold) << 63 | (ulong)ordered << 31 |
           (INDEX_MASK - (level->firstPixel + pixel));
}

// Goes on from this work-item's `cursor`, (level, span of the cell in it), and appends maxima to
// `slots`. Where they do not fit it stops, with `used` past SLOTS and the slots it took skipped.
#define SKIPPED ULONG_MAX
INLINE int2 collect(int2 cursor, Frame f, int levelCount, int margin, __local ulong* slots,
                    __local int* used)
{
    for (; cursor.x < levelCount; ++cursor.x) {
        __global const GridLevel* level = f.levels + cursor.x;
        const int cell = get_group_id(0) - level->firstCell;
        if (!isInside(cell, level->cells))
            continue;
        __global const int* cols = f.tables + level->colBounds + cell % level->cellsAcross;
        __global const int* rows = f.tables + level->rowBounds + cell / level->cellsAcross;
        const int left = max(cols[0], margin), right = min(cols[1], level->cols - margin);
        const int top = max(rows[0], margin), bottom = min(rows[1], level->rows - margin);
        if (left >= right || top >= bottom)
            continue;
        const int across = DIV_UP(right, COLS) - left / COLS, spans = across * (bottom - top);
        for (; cursor.y < spans; cursor.y += get_local_size(0)) {
            const int x = (left / COLS + cursor.y % across) * COLS, y = top + cursor.y / across;
            Window window;
            loadWindow(&window, scoresOf(level, f.workspace), x, y - 1);
            uint bits = maximaIn(&window) & columnBits(x, left, right);
            if (!bits)
                continue;
            int slot = atomic_add(used, (int)popcount(bits));
            const bool fits = slot + (int)popcount(bits) <= SLOTS;
            for (; bits && slot < SLOTS; ++slot) {
                const uint pixel = y * level->cols + x + takeBit(&bits);
                slots[slot] = fits ? upsample((uint)cursor.x, pixel) : SKIPPED;
            }
            if (!fits)
                return cursor;
        }
        cursor.y -= spans; // The levels' spans are dealt out as one sequence.
    }
    return cursor;
}

__kernel void selectInCells(IMAGE_PARAMETER(frame), IMAGE_PARAMETER(mask),
                            __global uchar* workspace, __global const GridLevel* levels,
                            int levelCount, __global const int* tables,
                            __global const float2* tracks, Rules rules, __global List* list)
{
    __local ulong slots[SLOTS], best[KEPT];
    __local int used, ranked;
    const Frame f = {IMAGE(frame), IMAGE(mask), workspace, levels, tables, tracks};
    const int me = get_local_id(0), size = get_local_size(0);
    const bool listsAll = rules.perCell > KEPT;
    int2 cursor = (int2)(0, me);
    int kept = 0;
    bool hasMore;
    do {
        for (int i = me; i < kept; i += size)
            slots[i] = best[i];
        if (me == 0)
            used = kept;
        barrier(CLK_LOCAL_MEM_FENCE);

        cursor = collect(cursor, f, levelCount, rules.margin, slots, &used);
        if (me == 0)
            ranked = 0;
        barrier(CLK_LOCAL_MEM_FENCE);

        hasMore = used > SLOTS;
        const int count = min(used, SLOTS);
        for (int i = kept + me; i < count; i += size)
            slots[i] = slots[i] == SKIPPED ? 0 : keyOf(slots[i], f, rules);
        barrier(CLK_LOCAL_MEM_FENCE);

        for (int i = me; i < count; i += size) {
            const ulong key = slots[i];
            const int rank = key == 0 ? INT_MAX : listsAll ? 0 : rankAmong(key, slots, count);
            if (rank >= rules.perCell)
                continue;
            if (listsAll || !hasMore) {
                ENTRIES(list)[atomic_inc(&list->count)] = as_uint2(key);
            } else {
                best[rank] = key;
                atomic_inc(&ranked);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        kept = ranked;
    } while (hasMore);
}
