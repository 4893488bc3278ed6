// SPDX-License-Identifier: Apache-2.0
// The exact test of whether two points are closer than a limit, used by every distance rule. It
// works in fixed point with units of 2^-32, which represents every float from 2^-9 up exactly.
#pragma once

#include "shared/both.h"

SHARED_BEGIN

// The square of a distance limit.
struct Distance {
    Bits64 whole, fraction; // Its integer part, and its fraction in units of 2^-64, rounded up.
    // A squared distance computed in floats needs the exact test only between these two bounds.
    float surelyCloser, surelyFarther;
};
SHARED_STRUCT(Distance, 24);

SHARED_FUNCTION Bits64 stepsBetween(float a, float b)
{
    return (Bits64)((a > b ? a : b) * 0x1p32F) - (Bits64)((a > b ? b : a) * 0x1p32F);
}

SHARED_FUNCTION bool isCloser(float ax, float ay, float bx, float by, Distance limit)
{
    const float estimate = (ax - bx) * (ax - bx) + (ay - by) * (ay - by);
    if (estimate < limit.surelyCloser || estimate > limit.surelyFarther)
        return estimate < limit.surelyCloser;

    const Bits64 x = stepsBetween(ax, bx);
    const Bits64 y = stepsBetween(ay, by);
    const Bits64 xWhole = x >> 32U;
    const Bits64 yWhole = y >> 32U;
    const Bits64 xPart = x & 0xffffffffU;
    const Bits64 yPart = y & 0xffffffffU;
    const Bits64 mixed = 2 * (xWhole * xPart + yWhole * yPart);
    const Bits64 parts = xPart * xPart + yPart * yPart;
    const Bits64 fraction = parts + (mixed << 32U);
    const Bits64 carries = (parts < xPart * xPart ? 1 : 0) + (fraction < parts ? 1 : 0);
    const Bits64 whole = xWhole * xWhole + yWhole * yWhole + (mixed >> 32U) + carries;
    return whole < limit.whole || (whole == limit.whole && fraction < limit.fraction);
}

SHARED_END
