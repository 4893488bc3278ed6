// SPDX-License-Identifier: Apache-2.0
// What the histogram kernels and the host agree on.
#pragma once

#include "shared/both.h"

SHARED_BEGIN

enum {
    BYTE_BINS = 256,
    STRIP_ROWS =
        8 // A work-item takes a *strip* of one column at a time, so that its loads overlap.
};

// Tiles cover an image from its first pixel, and past its edge it reflects. A group counts one
// *band* of a tile's rows.
struct Tiles {
    int across, down;
    int cols, rows;
    int bands;
};
SHARED_STRUCT(Tiles, 20);

struct ClaheRules {
    int clipLimit;                  // The most that a bin keeps.
    float scale;                    // From a cumulative count to a grey level.
    float inverseCols, inverseRows; // Of a tile.
};
SHARED_STRUCT(ClaheRules, 16);

// Where a pixel lies among the tiles' centres along one axis: 0 at the first, 1 at the second.
SHARED_FUNCTION float amongCentres(int pixel, float inverseSide)
{
    return (float)pixel * inverseSide - 0.5F;
}

SHARED_FUNCTION float blendTiles(float upperLeft, float upperRight, float lowerLeft,
                                 float lowerRight, float right, float lower)
{
    return (upperLeft * (1 - right) + upperRight * right) * (1 - lower) +
           (lowerLeft * (1 - right) + lowerRight * right) * lower;
}

// How much of what was clipped goes to the bins up to and including `bin`. All get an equal share,
// and evenly spaced ones get one each of the rest.
SHARED_FUNCTION int sharedUpTo(int bin, int bins, int excess)
{
    const int rest = excess % bins;
    const int spaced = rest > 0 ? bin / (bins / rest) + 1 : 0;
    return (bin + 1) * (excess / bins) + (spaced < rest ? spaced : rest);
}

SHARED_END
