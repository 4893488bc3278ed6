// SPDX-License-Identifier: Apache-2.0
// Square bins for finding the points near a position, which lie in the 3x3 bins around its own.
// Bins hash into fewer linked lists, so memory grows with the points and not with the image.
#pragma once

#include "shared/both.h"

SHARED_BEGIN

struct Bins {
    int side;       // The side of a bin in pixels; at least the search distance.
    unsigned cols;  // Bins per row. It is odd, so that a column of bins spreads over all lists.
    unsigned lists; // The number of linked lists: a power of two, at least 4.
};
SHARED_STRUCT(Bins, 12);

struct BinnedPoint {
    float x, y;
    int next;   // The next point's index plus 1, or 0 at the end. List heads hold the same.
    int unused; // Padding, so that one load fetches a point.
};
SHARED_STRUCT(BinnedPoint, 16);

// Returns the list for bin n of the 3x3 around a position in the image. Bin 4 is the centre.
SHARED_FUNCTION unsigned listAround(Bins bins, float x, float y, int n)
{
    const unsigned col = (unsigned)x / bins.side + n % 3 - 1;
    const unsigned row = (unsigned)y / bins.side + n / 3 - 1;
    return (row * bins.cols + col) & (bins.lists - 1);
}

SHARED_END
