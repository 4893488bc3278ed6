// SPDX-License-Identifier: Apache-2.0
// Loop styles, pixel types and arithmetic that every program shares.

// Only MULADD fuses, so a result does not depend on what the compiler made of a tile's shape.
#pragma OPENCL FP_CONTRACT OFF
#if HAS_FMA
#define MULADD(a, b, c) fma(a, b, c)
#else
#define MULADD(a, b, c) ((a) * (b) + (c))
#endif

#define INLINE static inline __attribute__((always_inline))
#define DIV_UP(n, divisor) (((n) + (divisor)-1) / (divisor))
#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS(a, b)

// A loop over a tile. A GPU unrolls it, which puts the tile's arrays into registers. A CPU's
// compiler is left to vectorise it, so the innermost such loop runs along a row.
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")
#if IN_REGISTERS
#define TILE_LOOP UNROLL
#else
#define TILE_LOOP
#endif

// The loop over a tile's windows, which is too long to unroll for large kernels.
#if UNROLL_ROWS
#define ROW_LOOP UNROLL
#else
#define ROW_LOOP NO_UNROLL
#endif

// Bounds that include the rows of a tile whose window of `taps` rows holds input row i. They are
// tight for loops and constant for registers.
#define FIRST_REACHED(i, taps) (IN_REGISTERS ? 0 : max((i) - (taps) + 1, 0))
#define END_REACHED(i) (IN_REGISTERS ? ROWS : min((i) + 1, ROWS))

// OpenCV's depth codes.
#define DEPTH_8U 0
#define DEPTH_16U 2
#define DEPTH_16S 3
#define DEPTH_32S 4
#define DEPTH_32F 5
#define TYPE_0 uchar
#define TYPE_2 ushort
#define TYPE_3 short
#define TYPE_4 int
#define TYPE_5 float
#define TYPE_OF(depth) JOIN(TYPE_, depth)
#define BYTES_OF(depth) ((depth) == DEPTH_8U ? 1 : (depth) < DEPTH_32S ? 2 : 4)

// Words in the widest load or store that a run of this many words divides into.
#define CHUNK_OF(words) ((words) % 4 == 0 ? 4 : (words) % 2 == 0 ? 2 : 1)
