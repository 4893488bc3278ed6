// SPDX-License-Identifier: Apache-2.0
// How ORB shares a number of keypoints among the levels of a pyramid: in proportion to their sides,
// with the last level taking what is left.
#pragma once

#include "shared/exact.h"

SHARED_BEGIN

struct Shares {
    int levels;
    float ratio;        // A level's share divided by that of the level before.
    float first, whole; // Level 0 gets first / whole of the total.
};
SHARED_STRUCT(Shares, 16);

// Returns a level's share of `total`. Because of rounding, the shares may add up to a little more.
SHARED_FUNCTION int shareOf(Shares shares, int total, int level)
{
    const float largest = 0x1p31F - 128; // The largest float that fits an int.
    float share = exactQuotient((float)total * shares.first, shares.whole);
    share = share < largest ? share : largest;
    int left = total;
    for (int before = 0; before < level; ++before) {
        left = left > nearestInt(share) ? left - nearestInt(share) : 0;
        share *= shares.ratio;
    }
    return level + 1 < shares.levels ? nearestInt(share) : left;
}

#ifdef __cplusplus
inline Shares sharesFor(int levels, double scaleFactor)
{
    const auto ratio = static_cast<float>(1 / scaleFactor);
    if (ratio >= 1)
        return {levels, 1, 1, static_cast<float>(levels)};
    return {levels, ratio, 1 - ratio, 1 - static_cast<float>(std::pow(double{ratio}, levels))};
}
#endif

SHARED_END
