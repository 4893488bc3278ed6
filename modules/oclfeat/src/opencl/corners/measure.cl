// SPDX-License-Identifier: Apache-2.0
// The corner measures of a structure tensor. corners/measure.hpp rounds in the same steps, so that
// the corners of bytes rank alike on every device and on the CPU.
#include "lib/exact.cl"
#include "lib/source.cl"

PARAMETER(MEASURE); // MEASURE_HARRIS or MEASURE_MIN_EIGEN.

#define MEASURE_HARRIS 0
#define MEASURE_MIN_EIGEN 1

#if HAS_NEAREST_ROOT
#define roundedSqrt nearestRoot
#elif HAS_FMA
// OpenCL lets sqrt be 3 ULP off. One Newton step gets within 1 ULP, and the sign of the exact
// remainder against each neighbouring float then picks the nearest.
INLINE float roundedSqrt(float square)
{
    const float inverse = rsqrt(square);
    const float guess = square * inverse;
    const float root = fma(fma(-guess, guess, square), 0.5f * inverse, guess);
    const float below = as_float(as_int(root) - 1), above = as_float(as_int(root) + 1);
    const float nearest = fma(-root, above, square) > 0    ? above
                          : fma(-root, below, square) <= 0 ? below
                                                           : root;
    return square > 0 ? nearest : square;
}
#else
#define roundedSqrt exactRoot
#endif

// Returns the measure of a structure tensor, whose sums `scale` normalises.
INLINE float measure(float xx, float xy, float yy, float scale, float k)
{
#if MEASURE == MEASURE_HARRIS
    const float a = xx * scale, b = xy * scale, c = yy * scale;
    const float trace = a + c;
    return (a * c - b * b) - k * trace * trace;
#else
    const float a = xx * (0.5f * scale), b = xy * scale, c = yy * (0.5f * scale);
    const float square = (a - c) * (a - c) + b * b;
    return (a + c) - (SRC_DEPTH == DEPTH_8U ? roundedSqrt(square) : sqrt(square));
#endif
}
