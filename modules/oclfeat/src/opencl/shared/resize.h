// SPDX-License-Identifier: Apache-2.0
// The tables of pyramid/resize.cl: a ResizedLevel for each level after the first, and then the ints
// that those point to.
#pragma once

#include "shared/both.h"

SHARED_BEGIN

// Room for a group's region of one level.
enum { RESIZE_REGION_COLS = 64, RESIZE_REGION_BYTES = 100 * RESIZE_REGION_COLS };

// The columns or the rows of a level. Both fields are places in the tables.
struct ResizedAxis {
    // For each pixel: the first of the two that it blends, and the weight of the second.
    int taps;
    // For each group along the axis: the first pixel that it owns, and the end of those that it
    // computes. It owns all up to the next group's first, and one more entry closes the last.
    int spans;
};
SHARED_STRUCT(ResizedAxis, 8);

struct ResizedLevel {
    int offset, step; // In the pyramid's buffer.
    ResizedAxis across, down;
};
SHARED_STRUCT(ResizedLevel, 24);

SHARED_END
