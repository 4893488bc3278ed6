// SPDX-License-Identifier: Apache-2.0
// What the kernels of non-maximum suppression and the host agree on.
#pragma once

#include "shared/both.h"

SHARED_BEGIN

enum {
    SPAN = 16,            // Pixels in a *span*, whose maxima are marked in one 16-bit word.
    BAND_BYTES = 63 * 256 // Local memory for the scores of one group of markCorners.
};

// Added to a group's count of maxima if one of its candidates lies outside the image.
#define OUTSIDE_FLAG 0x80000000U

// A position with one byte of a 16-bit score atop each coordinate. With score 0 it is a Point.
struct ScoredPixel {
    unsigned xAndLow, yAndHigh;
};
SHARED_STRUCT(ScoredPixel, 8);

SHARED_FUNCTION ScoredPixel scoredPixel(unsigned x, unsigned y, unsigned score)
{
    const ScoredPixel pixel = {x | score << 24U, y | score >> 8U << 24U};
    return pixel;
}

SHARED_FUNCTION int colOf(ScoredPixel pixel)
{
    return (int)(pixel.xAndLow & 0xffffffU);
}

SHARED_FUNCTION int rowOf(ScoredPixel pixel)
{
    return (int)(pixel.yAndHigh & 0xffffffU);
}

SHARED_FUNCTION int scoreOf(ScoredPixel pixel)
{
    return (int)(pixel.xAndLow >> 24U | pixel.yAndHigh >> 24U << 8U);
}

SHARED_END
