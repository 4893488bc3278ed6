// SPDX-License-Identifier: Apache-2.0
// Compares a length with a limit as doubles would, on devices that have none.
#include "lib/exact.cl"
#include "shared/flow.h"

// Returns the square in units of 2^exponent, capped at 2^62. Bit 0 is set if bits were lost.
INLINE ulong squareInSteps(float value, int exponent)
{
    const ulong square = (ulong)significandOf(value) * significandOf(value);
    const int shift = 2 * (biasedExponentOf(value) - 150) - exponent;
    if (value == 0 || shift > 14)
        return value == 0 ? 0 : 1UL << 62;
    const int lost = min(-shift, 63);
    return shift >= 0 ? square << shift : square >> lost | (square << 64 - lost != 0);
}

INLINE bool isWithin(float2 vector, Reach reach)
{
    const float estimate = vector.x * vector.x + vector.y * vector.y;
    if (!(estimate >= reach.surelyWithin && estimate <= reach.surelyBeyond))
        return estimate < reach.surelyWithin;
    return squareInSteps(vector.x, reach.exponent) + squareInSteps(vector.y, reach.exponent) <=
           reach.most;
}
