// SPDX-License-Identifier: Apache-2.0
// The weights of filter.cl, and their sum along a row.

#define TERM_TAPS (TAPS_X + TAPS_Y)

#if SUM_BITS == 0
typedef float Weight;
typedef float Sum;
#define MULTIPLY_ADD MULADD
#else
typedef int Weight;
#if SUM_BITS == 32
typedef int Sum;
#else
typedef long Sum;
#endif
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))
#endif

#define ZERO ((Sum)(-0.0f)) // Adding to -0, unlike +0, changes nothing and so costs nothing.

#if BY_VALUE
typedef struct {
    Weight at[TERMS ? TERMS * TERM_TAPS : TAPS_X * TAPS_Y];
} WeightList;
#define WEIGHTS_PARAMETER const WeightList list
#define WEIGHTS list.at
typedef const Weight* Weights;
#else
#define WEIGHTS_PARAMETER CONSTANT Weight* list
#define WEIGHTS list
typedef CONSTANT Weight* Weights;
#endif

// The weights, and whether to skip those of 0. Skipping costs time, and affects only NaN sums.
typedef struct {
    Weights at;
    bool skipsZeros;
} Taps;

INLINE Sum addProduct(Sum sum, Sum value, Taps taps, int index)
{
    return taps.skipsZeros && taps.at[index] == 0 ? sum : MULTIPLY_ADD(value, taps.at[index], sum);
}

// Adds to `sum` the dot product of `line` with the row of weights that starts at `first`.
INLINE Sum addRow(Sum sum, const Sum* line, Taps taps, int first)
{
    UNROLL
    for (int j = 0; j < (MIRRORED ? TAPS_X / 2 + 1 : TAPS_X); ++j) {
        Sum value = line[j * DST_CN];
        if (MIRRORED && j < TAPS_X / 2)
            value += line[(TAPS_X - 1 - j) * DST_CN];
        sum = addProduct(sum, value, taps, first + j);
    }
    return sum;
}
