// SPDX-License-Identifier: Apache-2.0
// Conversions between vectors and angles in degrees. The standard libraries' routines differ in
// their last bits, which would change descriptors.
#pragma once

#include "shared/exact.h"

SHARED_BEGIN

// Returns the angle of (x, y), from 0 to 360, using the polynomial of cv::fastAtan2.
SHARED_FUNCTION float angleOf(int x, int y)
{
    const int across = x < 0 ? -x : x;
    const int down = y < 0 ? -y : y;
    const bool isSteep = down > across;
    const int longer = isSteep ? down : across;
    const float slope = exactQuotient((float)(isSteep ? across : down), longer > 0 ? longer : 1);
    const float square = slope * slope;
    const float inOctant =
        slope *
        (57.2836266F + square * (-18.6674461F + square * (8.91400051F + square * -2.53972459F)));
    const float inQuadrant = isSteep ? 90 - inOctant : inOctant;
    const float inHalf = x < 0 ? 180 - inQuadrant : inQuadrant;
    return y < 0 ? 360 - inHalf : inHalf;
}

struct Direction {
    float cosine, sine;
};
SHARED_STRUCT(Direction, 8);

// The Bits64 values below are fixed-point fractions, in units of 2^-64.

SHARED_FUNCTION Bits64 productOf(Bits64 a, Bits64 b)
{
    return (a >> 32U) * (b >> 32U) + ((a >> 32U) * (unsigned)b >> 32U) +
           ((b >> 32U) * (unsigned)a >> 32U);
}

// Returns 1 / factorial - square * rest: a step of Horner's rule for a Taylor series.
SHARED_FUNCTION Bits64 seriesFrom(Bits64 factorial, Bits64 square, Bits64 rest)
{
    return ~(Bits64)0 / factorial - productOf(square, rest);
}

enum { MAX_DEGREES = 1000000000 };

// Returns the floats nearest to the cosine and sine of the angle, after that is rounded to a float
// in radians. The angle must be within MAX_DEGREES of 0.
SHARED_FUNCTION Direction directionOf(float degrees)
{
    const Bits64 turnsInRadian = 0x28be60db9391054aU;
    const Bits64 radiansInOctant = 0xc90fdaa22168c235U;
    const float radians = (degrees < 0 ? -degrees : degrees) * 0.0174532924F;
    const unsigned whole = (unsigned)radians;
    const Bits64 fraction = (Bits64)((radians - (float)whole) * 0x1p63F) << 1U;
    const Bits64 turn = whole * turnsInRadian + productOf(fraction, turnsInRadian);

    const unsigned octant = (unsigned)(turn >> 61U);
    const Bits64 fromAxis =
        productOf(octant % 2 == 0 ? turn << 3U : ~(turn << 3U), radiansInOctant);
    const Bits64 square = productOf(fromAxis, fromAxis);
    Bits64 even = seriesFrom(479001600, square, ~(Bits64)0 / 87178291200U);
    even = seriesFrom(40320, square, seriesFrom(3628800, square, even));
    even = seriesFrom(24, square, seriesFrom(720, square, even));
    even = seriesFrom(1, square, seriesFrom(2, square, even));
    Bits64 odd = seriesFrom(39916800, square, ~(Bits64)0 / 6227020800U);
    odd = seriesFrom(5040, square, seriesFrom(362880, square, odd));
    odd = seriesFrom(6, square, seriesFrom(120, square, odd));
    odd = productOf(fromAxis, seriesFrom(1, square, odd));

    const bool isSteep = (octant + 1) / 2 % 2 != 0;
    const float cosine = (float)(isSteep ? odd : even) * 0x1p-64F;
    const float sine = (float)(isSteep ? even : odd) * 0x1p-64F;
    const Direction direction = {octant >= 2 && octant < 6 ? -cosine : cosine,
                                 (octant >= 4) != (degrees < 0) ? -sine : sine};
    return direction;
}

SHARED_END
