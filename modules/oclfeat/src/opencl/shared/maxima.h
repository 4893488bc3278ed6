// SPDX-License-Identifier: Apache-2.0
// An entry of the list that detectors/suppress.cl makes.
#pragma once

#include "shared/both.h"

SHARED_BEGIN

// A pixel, with a byte of its 16-bit score above each coordinate. With a score of 0 it is a Point.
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
