// SPDX-License-Identifier: Apache-2.0
// What the Lucas-Kanade kernels and the host agree on.
#pragma once

#include "shared/both.h"

SHARED_BEGIN

enum {
    FLOW_RUN = 8,          // Columns of a window's row that are worked on together.
    FLOW_WEIGHT_BITS = 14, // The four bilinear weights add up to 2 to this power.
    FLOW_VALUE_BITS = 5    // Fractional bits of an interpolated pixel.
};

// The greatest square that a vector's length may have, for a comparison as in doubles.
struct Reach {
    Bits64 most; // In steps of 2^exponent, and below 2^62. Whatever rounds to the limit is within.
    int exponent;
    int isUnlimited;
    // A square that was summed in floats settles the matter if it lies outside these two.
    float surelyWithin, surelyBeyond;
};
SHARED_STRUCT(Reach, 24);

struct FlowRules {
    Reach lastStep; // A step within it ends a level.
    int topLevel;
    int iterations;
    float leastEigenvalue;
    int hasGuesses;
};
SHARED_STRUCT(FlowRules, 40);

// A pyramid whose levels have pixels around them.
struct Surroundings {
    int cols, rows;       // Of level 0, within its parent.
    int marginX, marginY; // On each side of the other levels.
};
SHARED_STRUCT(Surroundings, 16);

// What a point's error is.
enum { ERROR_NONE, ERROR_RESIDUAL, ERROR_EIGENVALUE };

SHARED_END
