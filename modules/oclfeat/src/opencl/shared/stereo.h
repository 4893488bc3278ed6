// SPDX-License-Identifier: Apache-2.0
// The stereo search, for both paths; docs/tracking.md defines it.
#pragma once

#include "shared/covariance.h"

SHARED_BEGIN

enum { SEARCH_SIDE = 11, SEARCH_PIXELS = SEARCH_SIDE * SEARCH_SIDE };

// Where a match is followed from. Of two that are equally good, the first wins.
enum { START_IN_PLACE, START_FROM_SEARCH };

struct StereoRules {
    int firstStart;
    int starts;       // 1 or 2.
    int level;        // Of the search.
    int maxDisparity; // On that level.
    int isRectified;
};
SHARED_STRUCT(StereoRules, 20);

// Ranks the blocks J of the right image as their correlation with one block I of the left does.
SHARED_FUNCTION float matchScore(int sumI, int sumJ, int sumIJ, int sumJJ)
{
    return (float)(SEARCH_PIXELS * sumIJ - sumI * sumJ) *
           reciprocalRoot((float)(SEARCH_PIXELS * sumJJ - sumJ * sumJ));
}

// Whether a match can lie at this offset from its point.
SHARED_FUNCTION bool isPlausible(float x, float y, StereoRules rules)
{
    return !rules.isRectified || (x <= 0.5F && y >= -1.5F && y <= 1.5F);
}

SHARED_END
