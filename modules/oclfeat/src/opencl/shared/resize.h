// SPDX-License-Identifier: Apache-2.0
// The tables of pyramid/resize.cl: a ResizedLevel for each level after the first, followed by the
// ints that they point to.
#pragma once

#include "shared/both.h"

SHARED_BEGIN

// The size of the local array that holds a group's region of one level.
enum { RESIZE_REGION_COLS = 64, RESIZE_REGION_BYTES = 100 * RESIZE_REGION_COLS };

// One axis of a level. Both fields are offsets into the tables, of arrays of int pairs.
struct ResizedAxis {
    // For each pixel: the first of the two source pixels that it blends, and the second's weight.
    int taps;
    // For each group along the axis: the first pixel that it owns, and the end of those that it
    // computes. It owns the pixels up to the next group's first; an extra entry ends the last.
    int spans;
};
SHARED_STRUCT(ResizedAxis, 8);

struct ResizedLevel {
    int offset, step; // The level's start and row step in the pyramid's buffer, in bytes.
    ResizedAxis across, down;
};
SHARED_STRUCT(ResizedLevel, 24);

SHARED_END
