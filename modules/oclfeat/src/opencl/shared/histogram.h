// SPDX-License-Identifier: Apache-2.0
// What the histogram kernels and the host agree on.
#pragma once

#include "shared/both.h"

SHARED_BEGIN

enum {
    BYTE_BINS = 256,
    STRIP_ROWS =
        8 // Rows in a one-column *strip*. A work-item loads a whole strip, to overlap its loads.
};

// Tiles cover the image from its first pixel, and the image is reflected past its edge. A group
// counts one *band* of a tile's rows.
struct Tiles {
    int across, down;
    int cols, rows;
    int bands;
};
SHARED_STRUCT(Tiles, 20);

struct ClaheRules {
    int clipLimit;                  // The largest count that a bin keeps.
    float scale;                    // The factor from a cumulative count to a grey level.
    float inverseCols, inverseRows; // The reciprocals of a tile's width and height.
};
SHARED_STRUCT(ClaheRules, 16);

// Returns a pixel's position among the tile centres of one axis: 0 at the first, 1 at the second.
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

// Returns how much of the clipped `excess` is redistributed to bins 0 to `bin`. Every bin gets an
// equal share, and evenly spaced bins get one each of the remainder.
SHARED_FUNCTION int sharedUpTo(int bin, int bins, int excess)
{
    const int rest = excess % bins;
    const int spaced = rest > 0 ? bin / (bins / rest) + 1 : 0;
    return (bin + 1) * (excess / bins) + (spaced < rest ? spaced : rest);
}

SHARED_END
