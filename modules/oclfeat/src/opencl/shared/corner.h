// SPDX-License-Identifier: Apache-2.0
// The entry type of corner lists, and the meanings of its key.
#pragma once

#include "shared/both.h"

SHARED_BEGIN

// The key has one of the meanings below, depending on the list. In a list that gets sorted, a
// greater key means a better corner, and no two keys are equal.
struct Corner {
    Bits64 key;
    float x, y; // The position in pixels, within [0, MAX_IMAGE_SIDE].
};
SHARED_STRUCT(Corner, 16);

// Returns a *gap*: an entry that marks an unused slot, which the sort and the distance rule drop.
// The slot number keeps the keys distinct.
SHARED_FUNCTION Corner gapAt(int slot)
{
    const Corner gap = {(Bits64)slot, 0, 0};
    return gap;
}

SHARED_FUNCTION bool isGap(Corner corner)
{
    return corner.key >> 32U == 0;
}

// Maps a float response's bits to its *strength*: a non-zero word that sorts as the float does.
SHARED_FUNCTION unsigned strengthOf(unsigned responseBits)
{
    return responseBits >> 31U != 0 ? 0U - responseBits : responseBits | 0x80000000U;
}

SHARED_FUNCTION unsigned responseBitsOf(unsigned strength)
{
    return strength >> 31U != 0 ? strength & 0x7fffffffU : 0U - strength;
}

// The key for GridDetector and ORB: strongest first, then by level, then in raster order. `pixel`
// is an index into the whole pyramid; see pyramid::Layout::firstIndices.
SHARED_FUNCTION Bits64 keypointKey(unsigned strength, unsigned pixel)
{
    return (Bits64)strength << 32U | ~pixel;
}

SHARED_FUNCTION unsigned strengthIn(Corner keypoint)
{
    return (unsigned)(keypoint.key >> 32U);
}

SHARED_FUNCTION unsigned pixelIn(Corner keypoint)
{
    return ~(unsigned)keypoint.key;
}

// The key for a keypoint to be described at a given angle. `pixel` is any pixel of its level.
SHARED_FUNCTION Bits64 orientedKey(unsigned angleBits, unsigned pixel)
{
    return keypointKey(strengthOf(angleBits), pixel);
}

SHARED_FUNCTION unsigned angleBitsIn(Corner oriented)
{
    return responseBitsOf(strengthIn(oriented));
}

// The key for goodFeaturesToTrack: highest response (above 0) first, then in reverse raster order.
SHARED_FUNCTION Bits64 peakKey(unsigned responseBits, unsigned pixel)
{
    return (Bits64)responseBits << 32U | pixel;
}

SHARED_FUNCTION unsigned responseBitsIn(Corner peak)
{
    return (unsigned)(peak.key >> 32U);
}

// The key for FeatureTracker, whose lists are not sorted: the track's index in the previous frame,
// and its quality.
SHARED_FUNCTION Bits64 trackKey(int previous, unsigned qualityBits)
{
    return (Bits64)(previous + 1) << 32U | qualityBits;
}

SHARED_FUNCTION unsigned qualityBitsIn(Corner track)
{
    return (unsigned)track.key;
}

// Returns the index in a trackKey, or -1 for a gap. In a frame's result, a gap is a new track.
SHARED_FUNCTION int previousIndexIn(Corner track)
{
    return (int)(track.key >> 32U) - 1;
}

// The key for a stereo match: best score first, then the least number, a disparity or a start.
SHARED_FUNCTION Bits64 matchKey(unsigned scoreBits, int number)
{
    return keypointKey(strengthOf(scoreBits), number);
}

SHARED_FUNCTION int numberIn(Bits64 match)
{
    return (int)~(unsigned)match;
}

#ifndef __cplusplus
// Counts the sorted corners with a greater key. `count` is from 1 to `most`, a power of two.
INLINE int countGreater(ulong key, __global const Corner* sorted, int count, int most)
{
    int greater = 0;
    for (int step = most; step > 0; step /= 2) {
        const int next = min(greater + step, count);
        greater = sorted[next - 1].key > key ? next : greater;
    }
    return greater;
}
#endif

// The most keys that the sort holds in local memory at once.
enum { MAX_SORTED_RUN = 1024 };

SHARED_END
