// SPDX-License-Identifier: Apache-2.0
// The arithmetic of ORB's descriptors, shared by the kernel and the CPU path.
//
// A keypoint's angle points to the intensity centroid of a disc around it. Each bit compares two
// pixels of the blurred level, at offsets that rotate with the angle.
#pragma once

#include "shared/angle.h"

SHARED_BEGIN

enum {
    DESCRIPTOR_WORDS = 8,
    DESCRIPTOR_BITS = 32 * DESCRIPTOR_WORDS,
    DISC_RADIUS = 15,
    DISC_SQUARE = DISC_RADIUS * (DISC_RADIUS + 1), // The largest x * x + y * y in the disc.
    PATTERN_REACH = 18,                            // The largest offset of a pair, at any angle.
    BLUR_REACH = 3,
    BLUR_TAPS = 2 * BLUR_REACH + 1
};

struct Descriptor {
    unsigned words[DESCRIPTOR_WORDS];
};
SHARED_STRUCT(Descriptor, 32);

// A bit is set if its first pixel is darker than its second.
struct PixelPair {
    signed char firstX, firstY, secondX, secondY;
};
SHARED_STRUCT(PixelPair, 4);

// The kernel's tables hold one of these for each level, followed by the PixelPairs.
struct DescribedLevel {
    int offset, step; // The level's start and row step in the pyramid's buffer, in bytes.
    int cols, rows;
    unsigned firstIndex; // The index of the level's first pixel; see pyramid::Layout.
    float shrink;        // The factor from image coordinates to level coordinates.
};
SHARED_STRUCT(DescribedLevel, 24);

// A keypoint with its angle, as the host downloads it.
struct Oriented {
    float x, y, angle;
    unsigned strength; // The high word of its Corner's key.
    int level;
};
SHARED_STRUCT(Oriented, 20);

// Adding this to a small number rounds it to an integer, as nearestInt does.
#define UNITS_ONLY 0x1.8p23F

// The values that the blur works on at once. C++ needs only a few, and uses scalars.
#ifdef __cplusplus
using Blurring = float;
#elif FEW_REGISTERS
typedef float Blurring;
#else
typedef float4 Blurring;
#endif

#ifndef __cplusplus
// Returns a number from 0 to 2^32 in units of 2^-32.
INLINE ulong inFixedPoint(float number)
{
    return upsample((uint)number, (uint)((number - floor(number)) * 0x1p32f));
}

// This is exact because the blur's values and weights are multiples of 2^-27. A result is 0 or over
// 2^-8, so it matters only whether there are any bits below 2^-34.
INLINE float fusedInIntegers(float value, float weight, float sum)
{
    const ulong total =
        inFixedPoint(value * 0x1p-5f) * (uint)(weight * 0x1p27f) + inFixedPoint(sum * 0x1p22f);
    return nearestFloat(total >> 20 | ((uint)total << 12 != 0)) * 0x1p-34f;
}
#endif

// Returns value * weight + sum, rounded once as in OpenCV's blur with AVX2.
SHARED_FUNCTION Blurring fused(Blurring value, float weight, Blurring sum)
{
#ifdef __cplusplus
    // mingw-w64's fma rounds wrongly. The values and weights are multiples of 2^-27.
    const auto whole = [](float scaled) { return static_cast<std::int64_t>(scaled); };
    const auto total = whole(value * 0x1p27F) * whole(weight * 0x1p27F) + whole(sum * 0x1p54F);
    return static_cast<float>(total) * 0x1p-54F;
#elif HAS_FMA
    return fma(value, (Blurring)(weight), sum);
#elif FEW_REGISTERS
    return fusedInIntegers(value, weight, sum);
#else
#define FUSED_IN(lane) fusedInIntegers(value.lane, weight, sum.lane)
    return (float4)(FUSED_IN(x), FUSED_IN(y), FUSED_IN(z), FUSED_IN(w));
#endif
}

// Returns the weight of a Gaussian with sigma 2 at this distance from its centre.
SHARED_FUNCTION float blurWeight(int distance)
{
    return distance == 0   ? 0.216105938F
           : distance == 1 ? 0.190712824F
           : distance == 2 ? 0.131074876F
                           : 0.0701593235F;
}

// The blur's two passes. Each adds its terms in OpenCV's order.

SHARED_FUNCTION Blurring blurredAcross(const Blurring* centre)
{
    Blurring sum = centre[-3] * blurWeight(3);
    sum = fused(centre[-1], blurWeight(1), fused(centre[-2], blurWeight(2), sum));
    sum = fused(centre[1], blurWeight(1), fused(centre[0], blurWeight(0), sum));
    return fused(centre[3], blurWeight(3), fused(centre[2], blurWeight(2), sum));
}

SHARED_FUNCTION Blurring blurredDown(const Blurring* centre, int step)
{
    Blurring sum = centre[0] * blurWeight(0);
    sum = fused(centre[-step] + centre[step], blurWeight(1), sum);
    sum = fused(centre[-2 * step] + centre[2 * step], blurWeight(2), sum);
    return fused(centre[-3 * step] + centre[3 * step], blurWeight(3), sum);
}

SHARED_END
