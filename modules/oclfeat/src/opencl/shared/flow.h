// SPDX-License-Identifier: Apache-2.0
// What the Lucas-Kanade kernels and the host agree on.
#pragma once

#include "shared/both.h"

SHARED_BEGIN

enum {
    FLOW_RUN = 8,          // Columns in a *run*, the piece of a window's row processed at once.
    FLOW_WEIGHT_BITS = 14, // The four bilinear weights add up to 2 to this power.
    FLOW_VALUE_BITS = 5    // Fractional bits of an interpolated pixel.
};

// A limit on a vector's squared length, in a form that gives the same answer as doubles would.
struct Reach {
    Bits64 most; // The largest square that rounds to the limit, in units of 2^exponent; < 2^62.
    int exponent;
    int isUnlimited;
    // A square computed in floats needs the exact test only between these two bounds.
    float surelyWithin, surelyBeyond;
};
SHARED_STRUCT(Reach, 24);

struct FlowRules {
    Reach lastStep; // A step no longer than this ends the iterations on a level.
    int topLevel;
    int iterations;
    float leastEigenvalue;
    int hasGuesses;
    float epsilonSquared; // FLOW_NORMALIZED's lastStep.
    float perPixel;       // 1 / the window's area.
};
SHARED_STRUCT(FlowRules, 48);

// The readable pixels around a pyramid's levels.
struct Surroundings {
    int cols, rows;       // The size of level 0, without its parent image.
    int marginX, marginY; // The margin on each side of the other levels, in pixels.
};
SHARED_STRUCT(Surroundings, 16);

// What the `err` output holds for each point.
enum { ERROR_NONE, ERROR_RESIDUAL, ERROR_EIGENVALUE };

SHARED_END
