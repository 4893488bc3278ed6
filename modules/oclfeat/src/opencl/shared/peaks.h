// SPDX-License-Identifier: Apache-2.0
// What goodFeaturesToTrack's first kernel passes on to the second.
#pragma once

#include "shared/both.h"

SHARED_BEGIN

// Positive floats order as their bits do; the top bits are a logarithmic histogram's bin.
enum { BIN_SHIFT = 20, BINS = 2048 };

struct PeakState {
    unsigned best; // Bits of the highest response inside the mask.
    int histogram[BINS];
};
SHARED_STRUCT(PeakState, 4 + 4 * BINS);

SHARED_END
