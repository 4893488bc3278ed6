// SPDX-License-Identifier: Apache-2.0
// Square bins that find the points near a position: those lie in the 3x3 bins around its own. Bins
// share a smaller number of linked lists, so the memory follows the points and not the image.
#pragma once

#include "shared/both.h"

SHARED_BEGIN

struct Bins {
    int side;       // In pixels, at least the distance that counts as near.
    unsigned cols;  // Odd, so that a column of bins spreads over all lists.
    unsigned lists; // A power of two, from 4.
};
SHARED_STRUCT(Bins, 12);

// A point of a list.
struct BinnedPoint {
    float x, y;
    int next;   // Here and in a list's head: the number of a point plus 1, or 0 at the end.
    int unused; // So that one load fetches a point.
};
SHARED_STRUCT(BinnedPoint, 16);

// The list of bin n of the 3x3 around a position in the image. Its own is bin 4.
SHARED_FUNCTION unsigned listAround(Bins bins, float x, float y, int n)
{
    const unsigned col = (unsigned)x / bins.side + n % 3 - 1;
    const unsigned row = (unsigned)y / bins.side + n / 3 - 1;
    return (row * bins.cols + col) & (bins.lists - 1);
}

SHARED_END
