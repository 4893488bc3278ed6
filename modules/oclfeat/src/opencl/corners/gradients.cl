// SPDX-License-Identifier: Apache-2.0
// Computes an image's gradients one row of a window at a time, GRADIENT_RUN per row.

// The smoothing taps and the derivative taps, by their distance from the centre.
PARAMETER(SMOOTH_0);
PARAMETER(SMOOTH_1);
PARAMETER(SMOOTH_2);
PARAMETER(SMOOTH_3);
PARAMETER(DERIVE_1);
PARAMETER(DERIVE_2);
PARAMETER(DERIVE_3);

#define SOBEL_OF_BYTES (SRC_DEPTH == DEPTH_8U && RADIUS == 1 && SMOOTH_0 == 2)

// Compilers drop a multiplication by a constant 1, but not a fused one.
#define ADD_TIMES(sum, value, times)                                                               \
    ((times) == 1 ? (sum) + (value) : ADD_PRODUCT(sum, value, (Value)(times)))

#define GRADIENT_RUN (WINDOW_LEFT + WINDOW_BODY + WINDOW_RIGHT - 2 * RADIUS)

// smooth and derive pair the values around the centre, so mirrored input gives a mirrored result.
INLINE Value smooth(const Value* centre)
{
    const int4 taps = (int4)(SMOOTH_0, SMOOTH_1, SMOOTH_2, SMOOTH_3);
    Value sum = ZERO;
    UNROLL
    for (int n = RADIUS; n >= 0; --n)
        if (ONE_OF_FOUR(taps, n))
            sum = ADD_TIMES(sum, n ? centre[n] + centre[-n] : centre[0], ONE_OF_FOUR(taps, n));
    return sum;
}

INLINE Value derive(const Value* centre)
{
    const int4 taps = (int4)(0, DERIVE_1, DERIVE_2, DERIVE_3);
    Value sum = ZERO;
    UNROLL
    for (int n = RADIUS; n > 0; --n)
        sum = ADD_TIMES(sum, centre[n] - centre[-n], ONE_OF_FOUR(taps, n));
    return sum;
}

#if HAS_SIGNED_WEIGHTS && SOBEL_OF_BYTES && IN_REGISTERS && !INTEGER_ROWS

// Returns 1.5 * 2^23 + the weighted sum of row r's three bytes from column c on.
INLINE float weighAcross(const Window* window, int r, int c, uint weights)
{
    const uint bytes = windowWord(window, r, c & -2);
    return as_float(addWeightedBytes(as_int(0x1.8p23f), bytes, weights << (c & 1) * 8));
}

// Nothing is converted: the offsets of weighAcross cancel, since odd rows have them negated.
INLINE void takeGradients(Gradients* g, const Window* window, int r)
{
    UNROLL
    for (int c = 0; c < GRADIENT_RUN; ++c) {
        const int first = c - WINDOW_LEFT;
#define DERIVED(row)                                                                               \
    ((row) % 2 ? -weighAcross(window, row, first, 0xff0001)                                        \
               : weighAcross(window, row, first, 0x0100ff))
        g->x[c] = (DERIVED(r) + DERIVED(r + 1)) + (DERIVED(r + 1) + DERIVED(r + 2));
        g->y[c] =
            weighAcross(window, r + 2, first, 0x010201) - weighAcross(window, r, first, 0x010201);
    }
}

#else

INLINE void takeGradients(Gradients* g, const Window* window, int r)
{
    Value smoothed[GRADIENT_RUN + 2 * RADIUS], derived[GRADIENT_RUN + 2 * RADIUS];
    TILE_LOOP
    for (int c = 0; c < GRADIENT_RUN + 2 * RADIUS; ++c) {
        Value column[2 * RADIUS + 1];
        UNROLL
        for (int n = 0; n <= 2 * RADIUS; ++n)
            column[n] = VALUE_AT(window, r + n, c - WINDOW_LEFT);
        smoothed[c] = smooth(column + RADIUS);
        derived[c] = derive(column + RADIUS);
    }
    TILE_LOOP
    for (int c = 0; c < GRADIENT_RUN; ++c) {
        g->x[c] = derive(smoothed + c + RADIUS);
        g->y[c] = smooth(derived + c + RADIUS);
    }
}

#endif

// The border rule applies to the gradient products, but takeGradients applied it to the image. This
// returns the factor that corrects for that along one axis: a reflection flips a derivative's sign,
// and a constant or replicated border has no gradient of its own.
INLINE int borderFactor(int position, int length, int border)
{
    return border == BORDER_WRAP || isInside(position, length) ? 1
           : border <= BORDER_REPLICATE                        ? 0
           : landingOf(position, length, border).laps & 1      ? 1
                                                               : -1;
}

// Applies the border rule to a row of gradients, the first of which is at (left, row).
INLINE void extendGradients(Gradients* g, Image src, const Value* colFactors, int left, int row)
{
    const Value rowFactor = borderFactor(row, src.rows, src.border);
    TILE_LOOP
    for (int c = 0; c < GRADIENT_RUN; ++c) {
        const Value factor = colFactors[c] * rowFactor;
        g->x[c] *= factor;
        g->y[c] *= factor * factor;
    }
#if REPLICATE
    TILE_LOOP
    for (int c = BLOCK_X / 2 - 1; c >= 0; --c) {
        g->x[c] = left + c < 0 ? g->x[c + 1] : g->x[c];
        g->y[c] = left + c < 0 ? g->y[c + 1] : g->y[c];
    }
    TILE_LOOP
    for (int c = BLOCK_X / 2 + 1; c < GRADIENT_RUN; ++c) {
        g->x[c] = left + c >= src.cols ? g->x[c - 1] : g->x[c];
        g->y[c] = left + c >= src.cols ? g->y[c - 1] : g->y[c];
    }
#endif
}

// Whether `rows` rows of gradients from (left, top) need extendGradients; if so, fills colFactors.
INLINE bool findEdge(Value* colFactors, Image src, int left, int top, int rows)
{
    if (left >= 0 && left + GRADIENT_RUN <= src.cols && top >= 0 && top + rows <= src.rows)
        return false;
    TILE_LOOP
    for (int c = 0; c < GRADIENT_RUN; ++c)
        colFactors[c] = borderFactor(left + c, src.cols, src.border);
    return true;
}
