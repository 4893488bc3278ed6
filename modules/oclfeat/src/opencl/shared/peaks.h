// SPDX-License-Identifier: Apache-2.0
// What goodFeaturesToTrack's kernels pass on to each other and to the host.
#pragma once

#include "shared/both.h"

SHARED_BEGIN

// Positive floats order as their bits do; the top bits are a logarithmic histogram's bin.
enum { BIN_SHIFT = 20, BINS = 2048 };

// A list's `needed` if spacePeaks could not decide every peak. The list is then of no use.
enum { UNDECIDED = 0x7fffffff };

struct PeakState {
    unsigned best; // Bits of the highest response inside the mask.
    int histogram[BINS];
};
SHARED_STRUCT(PeakState, 4 + 4 * BINS);

SHARED_END
