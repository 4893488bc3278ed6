// SPDX-License-Identifier: Apache-2.0
// The greedy distance rule for the peaks of one *region* of an image, in a group of MAX_GROUP.
//
// A peak wins once every stronger peak near it has lost, and loses once one of them has won. One
// near the region's edge may have a rival outside, so it can only lose. What rounds of these rules
// decide is therefore true of the whole image, and the rest stays open.
#include "lib/group.cl"

#define PEAKS_EACH 6
#define MOST_PEAKS (PEAKS_EACH * MAX_GROUP)
#define CELLS_ACROSS 16 // The region has a cell for each work-item.
#define MOST_ROUNDS 32  // Bounds the time that a long chain wastes.

// A peak is its response's bits, y, x and state, from the high bits down, so that the stronger of
// two is the greater. Its position counts from the region's first pixel.
typedef ulong Peak;
enum { LOST = 0, OPEN = 1, WON = 2, STATE = 3 };

INLINE Peak openPeakAt(int2 at)
{
    return at.y << 16 | at.x << 2 | OPEN;
}

INLINE int2 positionOf(Peak peak)
{
    return (int2)((uint)peak >> 2 & 0x3fff, (uint)peak >> 16);
}

// A box is its first pixel and its last.
INLINE bool isInBox(int2 at, int4 box)
{
    return at.x >= box.x & at.y >= box.y & at.x <= box.z & at.y <= box.w;
}

typedef struct {
    Peak peaks[MOST_PEAKS];
    int ends[MAX_GROUP]; // Where each cell's peaks end, once they are sorted into cells.
    int sums[MAX_GROUP];
    int count;
    int lastChange, lastOpen;     // The last rounds that decided a peak, and left an own one open.
    int left, top, right, bottom; // The bounding box of the own peaks that stay open.
} Region;

// A barrier must follow.
INLINE void clearRegion(__local Region* region)
{
    if (get_local_id(0) == 0) {
        region->count = region->lastChange = region->lastOpen = 0;
        region->left = region->top = SHRT_MAX;
        region->right = region->bottom = -1;
    }
}

INLINE int cellOf(Peak peak, float cellsPerPixel)
{
    const int2 cell = convert_int2((convert_float2(positionOf(peak)) + 0.5f) * cellsPerPixel);
    return cell.y * CELLS_ACROSS + cell.x;
}

// Drops the lost peaks, sorts the others by their cells, and returns their number. Every work-item
// must call it, and it ends with a barrier.
INLINE int sortIntoCells(__local Region* region, int count, float cellsPerPixel)
{
    const int me = get_local_id(0);
    region->ends[me] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    Peak peaks[PEAKS_EACH];
    UNROLL
    for (int n = 0; n < PEAKS_EACH; ++n) {
        peaks[n] = me + n * MAX_GROUP < count ? region->peaks[me + n * MAX_GROUP] : LOST;
        if (peaks[n] & STATE)
            atomic_inc(&region->ends[cellOf(peaks[n], cellsPerPixel)]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    region->ends[me] = sumBefore(region->ends[me], region->sums);
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL
    for (int n = 0; n < PEAKS_EACH; ++n)
        if (peaks[n] & STATE)
            region->peaks[atomic_inc(&region->ends[cellOf(peaks[n], cellsPerPixel)])] = peaks[n];
    barrier(CLK_LOCAL_MEM_FENCE);
    return region->sums[MAX_GROUP - 1];
}

INLINE int endOfCell(__local const Region* region, int cell)
{
    return cell < 0 ? 0 : region->ends[clamp(cell, 0, MAX_GROUP - 1)];
}

// Returns the OR of the states of the stronger peaks whose squared distance is at most `square`.
// It searches three rows of three cells together, since going past the end of one does no harm.
INLINE uint statesOfRivals(__local const Region* region, int count, Peak peak, float cellsPerPixel,
                           int square)
{
    int begins[3], longest = 0;
    UNROLL
    for (int row = 0; row < 3; ++row) {
        const int cell = cellOf(peak, cellsPerPixel) + (row - 1) * CELLS_ACROSS;
        begins[row] = endOfCell(region, cell - 2);
        longest = max(longest, endOfCell(region, cell + 1) - begins[row]);
    }
    uint states = 0;
    NO_UNROLL
    for (int i = 0; i < longest; i += 2) {
        UNROLL
        for (int n = 0; n < 6; ++n) {
            const Peak other = region->peaks[min(begins[n % 3] + i + n / 3, count - 1)];
            const int2 d = positionOf(other) - positionOf(peak);
            states |= other > peak & d.x * d.x + d.y * d.y <= square ? (uint)other : 0;
        }
    }
    return states & STATE;
}

// Runs rounds until the peaks in the box `own` are decided, or nothing changes. Only those in
// `safe` can win. A cell must be no narrower than the distance. Returns how many peaks the region
// still has, and ends with a barrier.
INLINE int decideRegion(__local Region* region, int count, int4 own, int4 safe, float cellsPerPixel,
                        int square)
{
    const int me = get_local_id(0);
    int round = 0;
    bool goesOn;
    do {
        count = sortIntoCells(region, count, cellsPerPixel);
        do {
            ++round;
            uint changes = 0; // Two bits for each of this work-item's peaks.
            bool hasOpen = false;
            NO_UNROLL
            for (int i = me, shift = 0; i < count; i += MAX_GROUP, shift += 2) {
                const Peak peak = region->peaks[i];
                if (peak & OPEN) {
                    const uint rivals = statesOfRivals(region, count, peak, cellsPerPixel, square);
                    const bool staysOpen = rivals || !isInBox(positionOf(peak), safe);
                    const uint state = rivals & WON ? LOST : staysOpen ? OPEN : WON;
                    changes |= (state ^ OPEN) << shift;
                    hasOpen |= state == OPEN & isInBox(positionOf(peak), own);
                }
            }
            if (changes)
                atomic_max(&region->lastChange, round);
            if (hasOpen)
                atomic_max(&region->lastOpen, round);
            barrier(CLK_LOCAL_MEM_FENCE);
            goesOn = min(region->lastChange, region->lastOpen) == round & round < MOST_ROUNDS;
            NO_UNROLL
            for (int i = me; changes; i += MAX_GROUP, changes >>= 2)
                region->peaks[i] ^= changes & STATE;
            barrier(CLK_LOCAL_MEM_FENCE);
        } while (goesOn && round != 2); // Most peaks lose in that round; dropping them pays.
    } while (goesOn);
    return count;
}

// Returns the bounding box of the open peaks in `own`, which ends at -1 if there are none. Every
// work-item must call it.
INLINE int4 openBox(__local Region* region, int count, int4 own)
{
    NO_UNROLL
    for (int i = get_local_id(0); i < count; i += MAX_GROUP) {
        const int2 at = positionOf(region->peaks[i]);
        if (region->peaks[i] & OPEN && isInBox(at, own)) {
            atomic_min(&region->left, at.x);
            atomic_min(&region->top, at.y);
            atomic_max(&region->right, at.x);
            atomic_max(&region->bottom, at.y);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return (int4)(region->left, region->top, region->right, region->bottom);
}
