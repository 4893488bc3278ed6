// SPDX-License-Identifier: Apache-2.0
// Covariances of windows from exact sums, with the same bits on every device and on the CPU.
#pragma once

#include "shared/exact.h"

#ifdef __cplusplus
#include <cstring>
#endif

SHARED_BEGIN

// An exact sum over a window. The device's windows are small enough for integer products. A
// double's products are exact for those too, and cannot overflow for the CPU's largest.
#ifdef __cplusplus
using Total = double;
#else
typedef long Total;
#endif

// Returns the covariance of a and b times the square of the number of pixels.
SHARED_FUNCTION float covarianceOf(int pixels, Total sumOfProducts, Total sumOfA, Total sumOfB)
{
    const Total scaled = pixels * sumOfProducts - sumOfA * sumOfB;
#ifdef __cplusplus
    return (float)scaled;
#else
    return nearestFloat(scaled);
#endif
}

// Returns 1 / sqrt(value) within 5 parts in a million, and a large finite number for 0. It only
// multiplies and subtracts, which every device rounds alike and a GPU does without a branch.
SHARED_FUNCTION float reciprocalRoot(float value)
{
    const int guessForZero = 0x5f375a86; // Less half of a float's bits, it halves the exponent.
#ifdef __cplusplus
    int bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    bits = guessForZero - (bits >> 1);
    float root = 0;
    std::memcpy(&root, &bits, sizeof root);
#else
    float root = as_float(guessForZero - (as_int(value) >> 1));
#endif
    root *= 1.5F - 0.5F * value * root * root;
    return root * (1.5F - 0.5F * value * root * root);
}

SHARED_END
