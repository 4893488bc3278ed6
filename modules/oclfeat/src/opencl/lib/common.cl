// SPDX-License-Identifier: Apache-2.0
// Pixel types and macros for all programs. The build puts this file at the start of each.

// Declares a macro that the host sets (device::Defines). A missing one then fails the build, where
// the preprocessor alone would treat it as 0.
#define PARAMETER(name) typedef char name##_must_be_defined[1 + 0 * (name)]

#include "lib/vendor.cl"

#define DIV_UP(n, divisor) (((n) + (divisor)-1) / (divisor))
#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS(a, b)

#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")

// OpenCV's depth codes.
#define DEPTH_8U 0
#define DEPTH_16U 2
#define DEPTH_16S 3
#define DEPTH_32S 4
#define DEPTH_32F 5
#define DEPTH_64F 6
#define TYPE_0 uchar
#define TYPE_2 ushort
#define TYPE_3 short
#define TYPE_4 int
#define TYPE_5 float
#define TYPE_6 ulong // A double's bits, since a device need not have doubles.
#define TYPE_OF(depth) JOIN(TYPE_, depth)
#define BYTES_OF(depth)                                                                            \
    ((depth) == DEPTH_8U ? 1 : (depth) < DEPTH_32S ? 2 : (depth) < DEPTH_64F ? 4 : 8)

// The widest load or store, in words, that divides a run of this many words evenly.
#define CHUNK_OF(words) ((words) % 4 == 0 ? 4 : (words) % 2 == 0 ? 2 : 1)

#include "lib/instructions.cl"
#include "lib/rig.cl"
