// SPDX-License-Identifier: Apache-2.0
// The corners that space_out.cl has taken, in a form that tells whether another is too close.
//
// Bins serve any positions. Corners on whole pixels may instead paint their discs on a *map*, a bit
// for each pixel, so that a test is one load.
#include "lib/image.cl"
#include "shared/bins.h"
#include "shared/distance.h"

PARAMETER(HAS_MAP); // The memory is a map, which an earlier kernel has cleared.

// Returns the largest integer squared distance that is too close.
INLINE int lastSquare(Distance distance)
{
    return (int)distance.whole - (distance.fraction == 0);
}

INLINE bool isNear(float2 a, float2 b, Distance distance)
{
    const float2 d = a - b;
    return HAS_MAP ? d.x * d.x + d.y * d.y <= lastSquare(distance)
                   : isCloser(a.x, a.y, b.x, b.y, distance);
}

#include "lists/rivals.cl"

typedef struct {
    __global int* memory;
    Distance distance;
    Bins bins;
    int cols, rows; // The size of the image.
    PADDING_WORD;
} Taken;

#if HAS_MAP

// The map's words are stored column by column, so that a disc's rows are adjacent in memory.
INLINE __global int* wordAt(Taken taken, int word, int y)
{
    return taken.memory + (uint)(word * taken.rows + y);
}

INLINE void clearTaken(Taken taken) {}

INLINE bool isNearTaken(Taken taken, float2 at)
{
    const int2 pixel = convert_int2(at);
    return *(volatile __global int*)wordAt(taken, pixel.x >> 5, pixel.y) >> (pixel.x & 31) & 1;
}

// ORs a mask of 32 pixels into the map from (x, y) on, clipped to the map.
INLINE void paint(Taken taken, int x, int y, uint pixels)
{
    const ulong shifted = (ulong)pixels << (x & 31);
    UNROLL
    for (int n = 0; n < 2; ++n) {
        const uint bits = shifted >> 32 * n;
        if (bits != 0 & isInside(y, taken.rows) & isInside((x >> 5) + n, DIV_UP(taken.cols, 32)))
            atomic_or(wordAt(taken, (x >> 5) + n, y), bits);
    }
}

// Returns the square root of a number below 2^16, rounded down.
INLINE int wholeRoot(int square)
{
    return (int)sqrt(square + 0.5f);
}

// Paints the winners' discs. A work-item paints the same 32-pixel piece of several discs.
INLINE void addWinners(Taken taken, __local const Contest* contest, int points, int number)
{
    const int square = lastSquare(taken.distance);
    const int radius = wholeRoot(square), side = 2 * radius + 1, pieces = side * DIV_UP(side, 32);
    const int teams = max(smallQuotient(get_local_size(0), pieces), 1);
    NO_UNROLL
    for (int job = get_local_id(0); job < teams * pieces; job += get_local_size(0)) {
        const int team = smallQuotient(job, pieces), piece = job - team * pieces;
        const int column = smallQuotient(piece, side), down = piece - column * side - radius;
        const int reach = wholeRoot(square - down * down), across = 32 * column - reach;
        const uint pixels = ((ulong)1 << clamp(reach + 1 - across, 0, 32)) - 1;
        UNROLL_BY_FOUR
        for (int point = team; point < points; point += teams) {
            const int2 at = convert_int2(contest->points[point]);
            paint(taken, at.x + across, at.y + down, pixels);
        }
    }
}

#else

typedef Distance Nearness;
#include "lists/bins.cl"

INLINE void clearTaken(Taken taken)
{
    clearBins(taken.memory, taken.bins);
}

INLINE bool isNearTaken(Taken taken, float2 at)
{
    return isNearBinned(taken.memory, taken.bins, at, taken.distance);
}

// Adds the winners to the bins. `number` is this work-item's index among all points taken.
INLINE void addWinners(Taken taken, __local const Contest* contest, int points, int number)
{
    const int me = get_local_id(0);
    if (me < points && hasWon(contest, me))
        addToBins(taken.memory, taken.bins, contest->points[me], number);
}

#endif
