// SPDX-License-Identifier: Apache-2.0
// What the kernels of ORB's detector and the host agree on.
//
// A level's *candidates* are its FAST corners within the margin and the mask. Those with the best
// FAST scores form the *shortlist*, of which those with the best responses are kept. Both cuts also
// keep every corner that ties with the last one.
#pragma once

#include "shared/shares.h"

SHARED_BEGIN

enum {
    FAST_SCORES = 256,
    HARRIS_BLOCK = 7,
    // A key on the shortlist has, from the top: the inverted level, the response's strength, and
    // the inverted index of the pixel within its level.
    ORB_PIXEL_BITS = 26,
    ORB_LEVEL_SHIFT = ORB_PIXEL_BITS + 32
};

struct OrbCounts {
    int candidates;
    int shortlisted;
    int byScore[FAST_SCORES]; // The number of candidates with each FAST score.
};
SHARED_STRUCT(OrbCounts, 1032);

struct OrbRules {
    Shares shares;
    int features;
    int byHarris; // Whether Harris's response ranks. The shortlist is then twice a level's share.
};
SHARED_STRUCT(OrbRules, 24);

SHARED_FUNCTION unsigned shortlistLength(OrbRules rules, int level)
{
    return (unsigned)shareOf(rules.shares, rules.features, level) * (rules.byHarris ? 2 : 1);
}

// Returns Harris's response from a block's sums of products of Sobel gradients.
SHARED_FUNCTION float harrisOf(int xx, int xy, int yy)
{
    const float unit = 3.84775331e-16F; // (4 * HARRIS_BLOCK * 255) to the power of -4
    const float trace = (float)xx + (float)yy;
    return ((float)xx * (float)yy - (float)xy * (float)xy - 0.04F * trace * trace) * unit;
}

SHARED_END
