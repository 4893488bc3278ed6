// SPDX-License-Identifier: Apache-2.0
// The weights of filter.cl, and their sum along a row.
#include "lib/common.cl"

#define TERM_TAPS (TAPS_X + TAPS_Y)

#if BY_VALUE
typedef struct {
    float at[TERMS ? TERMS * TERM_TAPS : TAPS_X * TAPS_Y];
} WeightList;
#define WEIGHTS_PARAMETER const WeightList list
#define WEIGHTS list.at
typedef const float* Weights;
#else
#define WEIGHTS_PARAMETER __constant float* list
#define WEIGHTS list
typedef __constant float* Weights;
#endif

// The weights, and whether those of 0 are skipped. That costs time, and changes only a sum that
// would be NaN.
typedef struct {
    Weights at;
    bool skipsZeros;
} Taps;

INLINE float addProduct(float sum, float value, Taps taps, int index)
{
    return taps.skipsZeros && taps.at[index] == 0 ? sum : MULADD(value, taps.at[index], sum);
}

// With the row of weights that starts at `first`.
INLINE float addRow(float sum, const float* line, Taps taps, int first)
{
    UNROLL
    for (int j = 0; j < (MIRRORED ? TAPS_X / 2 + 1 : TAPS_X); ++j) {
        float value = line[j * DST_CN];
        if (MIRRORED && j < TAPS_X / 2)
            value += line[(TAPS_X - 1 - j) * DST_CN];
        sum = addProduct(sum, value, taps, first + j);
    }
    return sum;
}
