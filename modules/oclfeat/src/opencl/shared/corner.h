// SPDX-License-Identifier: Apache-2.0
// An entry of the lists that are sorted and spaced out.
#pragma once

#include "shared/both.h"

SHARED_BEGIN

struct Corner {
    // The greater key is the better corner, and no two in a list are equal. The high word is the
    // strength and the low one breaks ties. A strength of 0 marks a gap, which the sort removes.
    Bits64 key;
    float x, y; // Within [0, MAX_IMAGE_SIDE].
};
SHARED_STRUCT(Corner, 16);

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

// A key for a list that is not sorted, which carries a number from 0 instead of a strength.
SHARED_FUNCTION Bits64 keyOfNumber(int number)
{
    return (Bits64)(number + 1) << 32U;
}

// -1 for a gap.
SHARED_FUNCTION int numberOf(Corner corner)
{
    return (int)(corner.key >> 32U) - 1;
}

// The most corners that the sort ranks in one pass.
enum { MAX_SORTED_RUN = 1024 };

SHARED_END
