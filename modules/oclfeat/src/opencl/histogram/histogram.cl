// SPDX-License-Identifier: Apache-2.0
// equalizeHist and CLAHE, in two launches. The first counts bands of tiles. In the second each
// group makes the tables that its own pixels need, which costs less than a launch between the two.
#include "lib/exact.cl"
#include "lib/mirror.cl"
#include "shared/completion.h"
#include "shared/histogram.h"

// Loops over this work-item's strips of the rectangle [begin, end). `at` is a strip's first pixel,
// and the strip's last rows may lie past the end.
#define FOR_EACH_STRIP(at, begin, end)                                                             \
    NO_UNROLL                                                                                      \
    for (int2 at = begin + stripAfter(get_local_id(0), begin, end),                                \
              stride = stripAfter(get_local_size(0), begin, end);                                  \
         at.y < end.y && at.x < end.x; at = wrapped(at + stride, begin, end))

INLINE int2 stripAfter(int strips, int2 begin, int2 end)
{
    const int cols = max(end.x - begin.x, 1);
    return (int2)(strips % cols, strips / cols * STRIP_ROWS);
}

INLINE int2 wrapped(int2 at, int2 begin, int2 end)
{
    return at.x < end.x ? at : (int2)(at.x - end.x + begin.x, at.y + STRIP_ROWS);
}

#define FOR_EACH_BIN(bin)                                                                          \
    NO_UNROLL                                                                                      \
    for (int bin = get_local_id(0); bin < BYTE_BINS; bin += get_local_size(0))

// Splits the rows [begin, end) into `bands` bands, and returns the range of one of them.
INLINE int2 bandOf(int begin, int end, int band, int bands)
{
    const int rows = DIV_UP(end - begin, bands * STRIP_ROWS) * STRIP_ROWS;
    return (int2)(begin + band * rows, min(begin + (band + 1) * rows, end));
}

// A CPU runs groups of one work-item, for which an atomic would only cost time.
INLINE void increment(__local int* count)
{
    if (get_local_size(0) == 1)
        ++*count;
    else
        atomic_inc(count);
}

__kernel void countBands(IMAGE_PARAMETER(src), Tiles tiles, __global int* counts,
                         COMPLETION_PARAMETER)
{
    __local int bins[BYTE_BINS];
    const Image src = IMAGE(src);
    const uint group = get_group_id(0); // Dividing a size_t takes a GPU far more registers.
    const int tile = group / tiles.bands;
    const int left = tile % tiles.across * tiles.cols, top = tile / tiles.across * tiles.rows;
    const int2 rows = bandOf(top, top + tiles.rows, group % tiles.bands, tiles.bands);
    const int2 begin = (int2)(left, rows.x), end = (int2)(left + tiles.cols, rows.y);
    FOR_EACH_BIN (bin)
        bins[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_EACH_STRIP (at, begin, end) {
        Mirror across = mirrorFrom(at.x, src.cols), down = mirrorFrom(at.y, src.rows);
        const int col = takeMirrored(&across);
        int values[STRIP_ROWS];
        UNROLL
        for (int r = 0; r < STRIP_ROWS; ++r)
            values[r] = ROW(uchar, src, takeMirrored(&down))[col];
        UNROLL
        for (int r = 0; r < STRIP_ROWS; ++r)
            if (at.y + r < end.y)
                increment(&bins[values[r]]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_EACH_BIN (bin)
        counts[group * BYTE_BINS + bin] = bins[bin];
    SIGNAL_COMPLETION();
}

// Returns one bin's count, summed over the bands, for each of the four tiles numbered in `tiles`.
INLINE int4 countsOf(__global const int* counts, int4 tiles, int bands, int bin)
{
    const int4 first = tiles * bands * BYTE_BINS + bin;
    int4 sum = 0;
    NO_UNROLL
    for (int band = 0; band < bands; band += 4) {
        UNROLL
        for (int n = 0; n < 4; ++n) {
            __global const int* from = counts + min(band + n, bands - 1) * BYTE_BINS;
            const int4 four = (int4)(from[first.x], from[first.y], from[first.z], from[first.w]);
            sum += four * (band + n < bands);
        }
    }
    return sum;
}

#define CHUNK 16

// Turns four histograms into cumulative ones. The whole group must call it after filling `bins`.
INLINE void cumulate(__local int4* bins, __local int4* chunks)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    NO_UNROLL
    for (int first = get_local_id(0) * CHUNK; first < BYTE_BINS;
         first += get_local_size(0) * CHUNK) {
        int4 sum = 0;
        UNROLL
        for (int n = 0; n < CHUNK; ++n)
            bins[first + n] = sum += bins[first + n];
        chunks[first / CHUNK] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_BIN (bin) {
        int4 sum = bins[bin];
        UNROLL
        for (int n = 0; n < BYTE_BINS / CHUNK - 1; ++n)
            if (n < bin / CHUNK)
                sum += chunks[n];
        bins[bin] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

// Loads one strip. Rows from `end` on are read as 0.
INLINE void loadStrip(int* values, Image src, int2 at, int end)
{
    UNROLL
    for (int r = 0; r < STRIP_ROWS; ++r)
        values[r] = at.y + r < end ? ROW(uchar, src, at.y + r)[at.x] : 0;
}

// equalizeHist, which has one tile. A group maps one piece of the image. `dst` may be `src`.
__kernel void equalize(IMAGE_PARAMETER(src), IMAGE_PARAMETER(dst), Tiles tiles,
                       __global const int* counts, int pieceCols, int pieceRows,
                       COMPLETION_PARAMETER)
{
    __local int4 bins[BYTE_BINS], chunks[BYTE_BINS / CHUNK];
    __local int darkest; // The count of the darkest grey level that occurs.
    __local uchar table[BYTE_BINS];
    const Image src = IMAGE(src), dst = IMAGE(dst);
    const int pixels = src.cols * src.rows, across = DIV_UP(src.cols, pieceCols);
    FOR_EACH_BIN (bin) {
        // The band count is a multiple of 4. Reading them as four tiles overlaps more loads.
        const int4 quarters = countsOf(counts, (int4)(0, 1, 2, 3), tiles.bands / 4, bin);
        bins[bin] = quarters.x + quarters.y + quarters.z + quarters.w;
    }
    cumulate(bins, chunks);

    FOR_EACH_BIN (bin)
        if (bins[bin].x > 0 && (bin == 0 || bins[bin - 1].x == 0))
            darkest = bins[bin].x;
    barrier(CLK_LOCAL_MEM_FENCE);
    const float scale = exactQuotient(BYTE_BINS - 1, max(pixels - darkest, 1));
    FOR_EACH_BIN (bin)
        table[bin] =
            darkest == pixels ? bin : convert_uchar_sat_rte((bins[bin].x - darkest) * scale);
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint group = get_group_id(0);
    const int2 begin = (int2)(group % across * pieceCols, group / across * pieceRows);
    const int2 end = min(begin + (int2)(pieceCols, pieceRows), (int2)(src.cols, src.rows));
    FOR_EACH_STRIP (at, begin, end) {
        int values[STRIP_ROWS];
        loadStrip(values, src, at, end.y);
        UNROLL
        for (int r = 0; r < STRIP_ROWS; ++r)
            if (at.y + r < end.y)
                ROW(uchar, dst, at.y + r)[at.x] = table[values[r]];
    }
    SIGNAL_COMPLETION();
}

// Returns the first pixel at or after a tile's centre, along one axis. `tile` may be -1.
INLINE int firstFromCentre(int tile, int side, float inverseSide, int length)
{
    int pixel = clamp(tile * side + side / 2, 0, length);
    while (pixel > 0 && amongCentres(pixel - 1, inverseSide) >= tile)
        --pixel;
    while (pixel < length && amongCentres(pixel, inverseSide) < tile)
        ++pixel;
    return pixel;
}

INLINE uchar claheLevel(int sum, int kept, int bin, Tiles tiles, ClaheRules rules)
{
    const int excess = tiles.cols * tiles.rows - kept;
    return convert_uchar_sat_rte((sum + sharedUpTo(bin, BYTE_BINS, excess)) * rules.scale);
}

// CLAHE. `bands` groups share the pixels between the centres of four tiles. `dst` may be `src`.
__kernel void equalizeAdaptively(IMAGE_PARAMETER(src), IMAGE_PARAMETER(dst), Tiles tiles,
                                 __global const int* counts, ClaheRules rules, int bands,
                                 COMPLETION_PARAMETER)
{
    __local int4 bins[BYTE_BINS], chunks[BYTE_BINS / CHUNK];
    __local uchar4 tables[BYTE_BINS];
    const Image src = IMAGE(src), dst = IMAGE(dst);
    const uint group = get_group_id(0);
    const int region = group / bands;
    // The upper left of the four tiles. Its column and row start at -1.
    const int col = region % (tiles.across + 1) - 1, row = region / (tiles.across + 1) - 1;
    const int left = max(col, 0), right = min(col + 1, tiles.across - 1);
    const int upper = max(row, 0), lower = min(row + 1, tiles.down - 1);
    const int4 four =
        (int4)(upper, upper, lower, lower) * tiles.across + (int4)(left, right, left, right);
    FOR_EACH_BIN (bin)
        bins[bin] = min(countsOf(counts, four, tiles.bands, bin), (int4)(rules.clipLimit));
    cumulate(bins, chunks);

    FOR_EACH_BIN (bin) {
        const int4 sum = bins[bin], kept = bins[BYTE_BINS - 1];
        tables[bin] = (uchar4)(claheLevel(sum.x, kept.x, bin, tiles, rules),
                               claheLevel(sum.y, kept.y, bin, tiles, rules),
                               claheLevel(sum.z, kept.z, bin, tiles, rules),
                               claheLevel(sum.w, kept.w, bin, tiles, rules));
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const int2 rows = bandOf(firstFromCentre(row, tiles.rows, rules.inverseRows, src.rows),
                             firstFromCentre(row + 1, tiles.rows, rules.inverseRows, src.rows),
                             group % bands, bands);
    const int2 begin =
        (int2)(firstFromCentre(col, tiles.cols, rules.inverseCols, src.cols), rows.x);
    const int2 end =
        (int2)(firstFromCentre(col + 1, tiles.cols, rules.inverseCols, src.cols), rows.y);
    FOR_EACH_STRIP (at, begin, end) {
        int values[STRIP_ROWS];
        loadStrip(values, src, at, end.y);
        UNROLL
        for (int r = 0; r < STRIP_ROWS; ++r) {
            const float4 levels = convert_float4(tables[values[r]]);
            const float level = blendTiles(levels.x, levels.y, levels.z, levels.w,
                                           amongCentres(at.x, rules.inverseCols) - col,
                                           amongCentres(at.y + r, rules.inverseRows) - row);
            if (at.y + r < end.y)
                ROW(uchar, dst, at.y + r)[at.x] = as_int(level + 0x1p23f); // Rounds half to even.
        }
    }
    SIGNAL_COMPLETION();
}
