// SPDX-License-Identifier: Apache-2.0
// equalizeHist and CLAHE, in two launches. The first counts bands of tiles. In the second each
// group makes the tables that its own pixels need, which costs less than a launch between the two.
#include "lib/exact.cl"
#include "lib/mirror.cl"
#include "shared/histogram.h"

// A group goes through a rectangle in rows of up to this many work-items.
#define LANES 32
// Rows whose loads a work-item has in flight.
#define TOGETHER 8

// Goes through this work-item's share of [begin, end): column x of the TOGETHER rows from y on,
// some of which may lie past the end.
#define FOR_EACH_STRIP(x, y, begin, end)                                                           \
    NO_UNROLL                                                                                      \
    for (int y = begin.s1 + get_local_id(0) / LANES * TOGETHER; y < end.s1;                        \
         y += DIV_UP((int)get_local_size(0), LANES) * TOGETHER)                                    \
        NO_UNROLL                                                                                  \
    for (int x = begin.s0 + get_local_id(0) % LANES; x < end.s0;                                   \
         x += min((int)get_local_size(0), LANES))

#define FOR_EACH_BIN(bin)                                                                          \
    NO_UNROLL                                                                                      \
    for (int bin = get_local_id(0); bin < BYTE_BINS; bin += get_local_size(0))

// Band `band` of `bands` of the rows [begin, end).
INLINE int2 bandOf(int begin, int end, int band, int bands)
{
    const int rows = DIV_UP(end - begin, bands);
    return (int2)(begin + band * rows, min(begin + (band + 1) * rows, end));
}

__kernel void countBands(IMAGE_PARAMETER(src), Tiles tiles, __global int* counts)
{
    __local int bins[BYTE_BINS];
    const Image src = IMAGE(src);
    const int tile = get_group_id(0) / tiles.bands;
    const int left = tile % tiles.across * tiles.cols, top = tile / tiles.across * tiles.rows;
    const int2 rows = bandOf(top, top + tiles.rows, get_group_id(0) % tiles.bands, tiles.bands);
    const int2 begin = (int2)(left, rows.x), end = (int2)(left + tiles.cols, rows.y);
    FOR_EACH_BIN (bin)
        bins[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_EACH_STRIP (x, y, begin, end) {
        Mirror across = mirrorFrom(x, src.cols), down = mirrorFrom(y, src.rows);
        const int col = takeMirrored(&across);
        int values[TOGETHER];
        UNROLL
        for (int r = 0; r < TOGETHER; ++r)
            values[r] = ROW(uchar, src, takeMirrored(&down))[col];
        UNROLL
        for (int r = 0; r < TOGETHER; ++r)
            if (y + r < end.y)
                atomic_inc(&bins[values[r]]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    FOR_EACH_BIN (bin)
        counts[get_group_id(0) * BYTE_BINS + bin] = bins[bin];
}

INLINE int countOf(__global const int* counts, Tiles tiles, int col, int row, int bin)
{
    __global const int* first = counts + (row * tiles.across + col) * tiles.bands * BYTE_BINS + bin;
    int count = 0;
    _Pragma("unroll 16") for (int band = 0; band < tiles.bands; ++band) count +=
        first[band * BYTE_BINS];
    return count;
}

#define CHUNK 16

// By the whole group, once it has filled `bins`: the sums up to each bin, for four histograms.
INLINE void cumulate(__local int4* bins, __local int4* sums)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    NO_UNROLL
    for (int first = get_local_id(0) * CHUNK; first < BYTE_BINS;
         first += get_local_size(0) * CHUNK) {
        int4 sum = 0;
        UNROLL
        for (int n = 0; n < CHUNK; ++n)
            bins[first + n] = sum += bins[first + n];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_EACH_BIN (bin) {
        int4 sum = bins[bin];
        UNROLL
        for (int last = CHUNK - 1; last < BYTE_BINS - 1; last += CHUNK)
            if (last < bin)
                sum += bins[last];
        sums[bin] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

// Rows past the end are 0.
INLINE void loadStrip(int* values, Image src, int x, int y, int end)
{
    UNROLL
    for (int r = 0; r < TOGETHER; ++r)
        values[r] = y + r < end ? ROW(uchar, src, y + r)[x] : 0;
}

// There is one tile. A group takes a piece of the image, of this size. `dst` may be `src`.
__kernel void equalize(IMAGE_PARAMETER(src), IMAGE_PARAMETER(dst), Tiles tiles,
                       __global const int* counts, int pieceCols, int pieceRows)
{
    __local int4 bins[BYTE_BINS], sums[BYTE_BINS];
    __local int darkest; // Its count.
    __local uchar table[BYTE_BINS];
    const Image src = IMAGE(src), dst = IMAGE(dst);
    const int pixels = src.cols * src.rows, across = DIV_UP(src.cols, pieceCols);
    FOR_EACH_BIN (bin)
        bins[bin] = countOf(counts, tiles, 0, 0, bin);
    cumulate(bins, sums);

    FOR_EACH_BIN (bin)
        if (sums[bin].x > 0 && (bin == 0 || sums[bin - 1].x == 0))
            darkest = sums[bin].x;
    barrier(CLK_LOCAL_MEM_FENCE);
    const float scale = exactQuotient(BYTE_BINS - 1, max(pixels - darkest, 1));
    FOR_EACH_BIN (bin)
        table[bin] =
            darkest == pixels ? bin : convert_uchar_sat_rte((sums[bin].x - darkest) * scale);
    barrier(CLK_LOCAL_MEM_FENCE);

    const int2 begin =
        (int2)(get_group_id(0) % across * pieceCols, get_group_id(0) / across * pieceRows);
    const int2 end = min(begin + (int2)(pieceCols, pieceRows), (int2)(src.cols, src.rows));
    FOR_EACH_STRIP (x, y, begin, end) {
        int values[TOGETHER];
        loadStrip(values, src, x, y, end.y);
        UNROLL
        for (int r = 0; r < TOGETHER; ++r)
            if (y + r < end.y)
                ROW(uchar, dst, y + r)[x] = table[values[r]];
    }
}

// The first pixel from a tile's centre on, which may be the one before the first.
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

// The pixels between the centres of four tiles are shared by `bands` groups. `dst` may be `src`.
__kernel void equalizeAdaptively(IMAGE_PARAMETER(src), IMAGE_PARAMETER(dst), Tiles tiles,
                                 __global const int* counts, ClaheRules rules, int bands)
{
    __local int4 bins[BYTE_BINS], sums[BYTE_BINS];
    __local uchar4 tables[BYTE_BINS];
    const Image src = IMAGE(src), dst = IMAGE(dst);
    const int region = get_group_id(0) / bands;
    // The upper left tile, from -1.
    const int col = region % (tiles.across + 1) - 1, row = region / (tiles.across + 1) - 1;
    const int left = max(col, 0), right = min(col + 1, tiles.across - 1);
    const int upper = max(row, 0), lower = min(row + 1, tiles.down - 1);
    FOR_EACH_BIN (bin)
        bins[bin] = min((int4)(countOf(counts, tiles, left, upper, bin),
                               countOf(counts, tiles, right, upper, bin),
                               countOf(counts, tiles, left, lower, bin),
                               countOf(counts, tiles, right, lower, bin)),
                        (int4)(rules.clipLimit));
    cumulate(bins, sums);

    FOR_EACH_BIN (bin) {
        const int4 sum = sums[bin], kept = sums[BYTE_BINS - 1];
        tables[bin] = (uchar4)(claheLevel(sum.x, kept.x, bin, tiles, rules),
                               claheLevel(sum.y, kept.y, bin, tiles, rules),
                               claheLevel(sum.z, kept.z, bin, tiles, rules),
                               claheLevel(sum.w, kept.w, bin, tiles, rules));
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const int2 rows = bandOf(firstFromCentre(row, tiles.rows, rules.inverseRows, src.rows),
                             firstFromCentre(row + 1, tiles.rows, rules.inverseRows, src.rows),
                             get_group_id(0) % bands, bands);
    const int2 begin =
        (int2)(firstFromCentre(col, tiles.cols, rules.inverseCols, src.cols), rows.x);
    const int2 end =
        (int2)(firstFromCentre(col + 1, tiles.cols, rules.inverseCols, src.cols), rows.y);
    FOR_EACH_STRIP (x, y, begin, end) {
        int values[TOGETHER];
        loadStrip(values, src, x, y, end.y);
        UNROLL
        for (int r = 0; r < TOGETHER; ++r) {
            const float4 levels = convert_float4(tables[values[r]]);
            const float level = blendTiles(levels.x, levels.y, levels.z, levels.w,
                                           amongCentres(x, rules.inverseCols) - col,
                                           amongCentres(y + r, rules.inverseRows) - row);
            if (y + r < end.y)
                ROW(uchar, dst, y + r)[x] = convert_uchar_sat_rte(level);
        }
    }
}
