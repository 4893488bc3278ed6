// SPDX-License-Identifier: Apache-2.0
// How tracked points keep new corners away.
#include "shared/grid.h"

typedef float Nearness;

// Rounded in the same steps as on the CPU.
INLINE bool isNear(float2 a, float2 b, float radius)
{
    const float2 d = a - b;
    return d.x * d.x + d.y * d.y < radius * radius;
}

#include "lists/bins.cl"

// Returns how many corners a cell may still keep. `occupied` is null without tracked points.
INLINE int roomIn(int cell, __global const int* occupied, GridRules rules,
                  __global const uint* anyValid)
{
    return rules.perCell - LOAD_IF(occupied, occupied + cell, anyValid, 0);
}
