// SPDX-License-Identifier: Apache-2.0
// The tile: the ROWS x COLS results that one work-item makes.

PARAMETER(COLS);
PARAMETER(ROWS);
PARAMETER(IN_REGISTERS); // The style is not TILE_LOOPS.
PARAMETER(ALIGNED);      // Every row of every image starts on a multiple of 16 bytes.

// A loop over a tile. A GPU unrolls it, which puts the tile's arrays into registers. A CPU's
// compiler is left to vectorise it, so the innermost such loop runs along a row.
#if IN_REGISTERS
#define TILE_LOOP UNROLL
#else
#define TILE_LOOP
#endif
