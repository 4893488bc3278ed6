// SPDX-License-Identifier: Apache-2.0
// An entry of the lists that are sorted and spaced out.
#pragma once

#include "shared/both.h"

SHARED_BEGIN

// A key has one of the meanings below, according to the list. In a list that is sorted, the greater
// key is the better corner and no two are equal.
struct Corner {
    Bits64 key;
    float x, y; // Within [0, MAX_IMAGE_SIDE].
};
SHARED_STRUCT(Corner, 16);

// An unused slot of any list, which the sort and the distance rule drop. Its number keeps the keys
// distinct.
SHARED_FUNCTION Corner gapAt(int slot)
{
    const Corner gap = {(Bits64)slot, 0, 0};
    return gap;
}

SHARED_FUNCTION bool isGap(Corner corner)
{
    return corner.key >> 32U == 0;
}

// A response as a word that orders as the float does, and is not 0.
SHARED_FUNCTION unsigned strengthOf(unsigned responseBits)
{
    return responseBits >> 31U != 0 ? 0U - responseBits : responseBits | 0x80000000U;
}

SHARED_FUNCTION unsigned responseBitsOf(unsigned strength)
{
    return strength >> 31U != 0 ? strength & 0x7fffffffU : 0U - strength;
}

// GridDetector and ORB: the strongest first, then by level and in raster order. `pixel` counts
// through the pyramid; see pyramid::Layout::firstIndices.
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

// A keypoint that the caller wants described at its own angle. pixelIn gives a pixel of its level.
SHARED_FUNCTION Bits64 orientedKey(unsigned angleBits, unsigned pixel)
{
    return keypointKey(strengthOf(angleBits), pixel);
}

SHARED_FUNCTION unsigned angleBitsIn(Corner oriented)
{
    return responseBitsOf(strengthIn(oriented));
}

// goodFeaturesToTrack: the highest response first, which is above 0, then the last in raster order.
SHARED_FUNCTION Bits64 peakKey(unsigned responseBits, unsigned pixel)
{
    return (Bits64)responseBits << 32U | pixel;
}

SHARED_FUNCTION unsigned responseBitsIn(Corner peak)
{
    return (unsigned)(peak.key >> 32U);
}

// FeatureTracker, whose lists are not sorted: the track's index in the previous frame's list.
SHARED_FUNCTION Bits64 trackKey(int previous)
{
    return (Bits64)(previous + 1) << 32U;
}

// -1 for a gap, which in a frame's result is a new track.
SHARED_FUNCTION int previousIndexIn(Corner track)
{
    return (int)(track.key >> 32U) - 1;
}

#ifndef __cplusplus
// How many of `count` sorted corners have a greater key. `count` is from 1 to `most`, a power of
// two.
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

// The most corners that the sort ranks in one pass.
enum { MAX_SORTED_RUN = 1024 };

SHARED_END
