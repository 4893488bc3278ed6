// SPDX-License-Identifier: Apache-2.0
// Operations that OpenCL and C++ spell differently, with one result in both.
#pragma once

#include "shared/both.h"

#ifdef __cplusplus
#include <algorithm>
#include <cmath>
#else
#include "lib/exact.cl"
#endif

SHARED_BEGIN

#ifdef __cplusplus
inline float exactQuotient(float dividend, float divisor)
{
    return dividend / divisor;
}

inline float exactRoot(float square)
{
    return std::sqrt(square);
}
#endif

// Rounds to the nearest integer, with halves to even.
SHARED_FUNCTION int nearestInt(float value)
{
#ifdef __cplusplus
    return static_cast<int>(std::lrint(value));
#else
    return convert_int_rte(value);
#endif
}

SHARED_END
