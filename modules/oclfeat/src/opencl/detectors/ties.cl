// SPDX-License-Identifier: Apache-2.0
// Whether a score survives 3x3 non-maximum suppression.
#include "lib/source.cl"

PARAMETER(TIES); // A value of Ties, or TIES_UNTESTED to pass every score.

#define TIES_DROP 0
#define TIES_KEEP 1
#define TIES_FIRST 2
#define TIES_UNTESTED 3

// Whether a score or vector beats its neighbour, which is number n of the 3x3 in raster order.
#define BEATS(centre, neighbour, n)                                                                \
    (TIES == TIES_KEEP || (TIES == TIES_FIRST && (n) > 4) ? (centre) >= (neighbour)                \
                                                          : (centre) > (neighbour))

INLINE bool isMaximum(const Src* around)
{
    bool survives = true;
    UNROLL
    for (int n = 0; n < 9; ++n)
        if (n != 4 && TIES != TIES_UNTESTED)
            survives &= BEATS(around[4], around[n], n);
    return survives;
}
