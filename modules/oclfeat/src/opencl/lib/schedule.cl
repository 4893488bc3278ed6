// SPDX-License-Identifier: Apache-2.0
// How a tile loops over its input rows, as device::tiledKernel chose for the device.
#include "lib/tile.cl"

PARAMETER(UNROLL_ROWS); // All of the tile's work fits the instruction cache.
PARAMETER(STAGED);      // The group shares its input through lib/stage.cl.

// The loop over a tile's INPUT_ROWS, in windows of `rows`.
#if UNROLL_ROWS
#define FOR_EACH_WINDOW(top, rows)                                                                 \
    UNROLL                                                                                         \
    LONG_STEPS (top, 0, INPUT_ROWS, rows)
#else
#define FOR_EACH_WINDOW(top, rows)                                                                 \
    NO_UNROLL                                                                                      \
    for (int top = 0; top < INPUT_ROWS; top += rows)
#endif

// Loop bounds that cover the tile's output rows whose window of `taps` rows holds input row i. They
// are tight for TILE_LOOPS, and constant otherwise so that the loop unrolls.
#define FIRST_REACHED(i, taps) (IN_REGISTERS ? 0 : max((i) - (taps) + 1, 0))
#define END_REACHED(i) (IN_REGISTERS ? ROWS : min((i) + 1, ROWS))
