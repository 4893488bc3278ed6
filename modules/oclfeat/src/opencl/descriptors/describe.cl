// SPDX-License-Identifier: Apache-2.0
// ORB's angle and descriptor of each corner of a list. A group takes a corner at a time.
//
// No level is blurred as a whole. The group blurs the rows around its corner into local memory, and
// then goes down the columns only at the pixels that the bits compare.
#include "lib/block.cl"
#include "pyramid/level.cl"
#include "shared/completion.h"
#include "shared/corner.h"
#include "shared/descriptor.h"
#include "shared/list.h"

PARAMETER(FEW_REGISTERS); // See device::Budget.

// Makes a Blurring of four lanes, or of the first alone.
#if FEW_REGISTERS
#define LANES(a, b, c, d) ((float)(a))
#define SUM_OF_LANES(values) (values)
#else
#define LANES(a, b, c, d) ((float4)(a, b, c, d))
#define SUM_OF_LANES(values) ((values).x + (values).y + (values).z + (values).w)
#endif

// A work-item reads a block of pixels and blurs its rows, except for BLUR_REACH at each end.
#define BLOCK_ROWS (FEW_REGISTERS ? 1 : 4)
#define BLURRED_COLS (BLOCK_COLS - 2 * BLUR_REACH)
#define ROWS_ABOVE (PATTERN_REACH + BLUR_REACH)
#define BLOCKS_ACROSS DIV_UP(2 * PATTERN_REACH + 1, BLURRED_COLS)
#define BLOCKS_DOWN DIV_UP(2 * ROWS_ABOVE + 1, BLOCK_ROWS)
// The patch is stored column by column.
#define PATCH_STEP (BLOCKS_DOWN * BLOCK_ROWS)

typedef struct {
    Image level;
    int2 pixel;
    int isNearEdge;
    PADDING_WORD;
} Site;

typedef struct {
    uint words[DESCRIPTOR_WORDS];
    int momentX, momentY;
} Totals;

INLINE Site siteOf(Corner corner, DescribedLevel level, Image frame, __global uchar* pyramid)
{
    const int2 pixel = convert_int2_rte((float2)(corner.x, corner.y) * level.shrink);
    const Site site = {levelImage(frame, pyramid, level.firstIndex, level.offset, level.step,
                                  level.cols, level.rows),
                       pixel,
                       min(pixel.x, pixel.y) < PATTERN_REACH ||
                           min(level.cols - pixel.x, level.rows - pixel.y) <= PATTERN_REACH};
    return site;
}

// Shifts out and returns a block's first column. All indices are constant, so the block stays in
// registers even where the loop over its columns is not unrolled.
INLINE Blurring takeColumn(BlockRow* block)
{
    const Blurring column = LANES(byteAt(&block[0], 0), byteAt(&block[1], 0), byteAt(&block[2], 0),
                                  byteAt(&block[3], 0));
    UNROLL
    for (int r = 0; r < BLOCK_ROWS; ++r) {
        UNROLL
        for (int w = 0; w < BLOCK_WORDS; ++w)
            block[r].words[w] =
                block[r].words[w] >> 8 | (w + 1 < BLOCK_WORDS ? block[r].words[w + 1] << 24 : 0);
    }
    return column;
}

INLINE int wholeSum(Blurring values)
{
    return (int)SUM_OF_LANES(values);
}

// Blurs horizontally into `patch`, and returns this work-item's share of the disc's moments.
INLINE int2 blurRows(Site site, __local Blurring* patch)
{
    int2 moments = 0;
    NO_UNROLL
    for (int n = get_local_id(0); n < BLOCKS_ACROSS * BLOCKS_DOWN; n += get_local_size(0)) {
        const int across = n % BLOCKS_ACROSS, down = n / BLOCKS_ACROSS;
        const int2 offset =
            (int2)(across * BLURRED_COLS - PATTERN_REACH, down * BLOCK_ROWS - ROWS_ABOVE);
        BlockRow block[BLOCK_ROWS];
        loadBlock(block, BLOCK_COLS, BLOCK_ROWS, site.level,
                  site.pixel + offset - (int2)(BLUR_REACH, 0));
        Blurring cols[BLUR_TAPS]; // The columns around the one being blurred; a lane for each row.
        UNROLL
        for (int c = 1; c < BLUR_TAPS; ++c)
            cols[c] = takeColumn(block);
        const Blurring y = (float)offset.y + LANES(0, 1, 2, 3);
        Blurring inRows = 0, momentX = 0; // Integers under 2^24, so exact.
        UNROLL
        for (int c = 0; c < BLURRED_COLS; ++c) {
            UNROLL
            for (int tap = 1; tap < BLUR_TAPS; ++tap)
                cols[tap - 1] = cols[tap];
            cols[BLUR_TAPS - 1] = takeColumn(block);
            patch[(across * BLURRED_COLS + c) * BLOCKS_DOWN + down] =
                blurredAcross(cols + BLUR_REACH);
            const float x = offset.x + c;
            const Blurring inDisc = y * y <= DISC_SQUARE - x * x ? cols[BLUR_REACH] : (Blurring)(0);
            momentX += x * inDisc;
            inRows += inDisc;
        }
        moments += (int2)(wholeSum(momentX), wholeSum(y * inRows));
    }
    return moments;
}

// Like nearestInt for small numbers, at a fraction of its cost.
INLINE int4 rounded(float4 values)
{
    return as_int4(values + UNITS_ONLY) - as_int(UNITS_ONLY);
}

// Returns `blurred` inside the level. Outside it, ORB reads reflected pixels that are not blurred.
INLINE int sampleAt(int x, int y, int blurred, Site site)
{
    const int2 at = site.pixel + (int2)(x, y);
    if (isInside(at.x, site.level.cols) && isInside(at.y, site.level.rows))
        return blurred;
    Mirror across = mirrorFrom(at.x, site.level.cols), down = mirrorFrom(at.y, site.level.rows);
    return ROW(uchar, site.level, takeMirrored(&down))[takeMirrored(&across)];
}

// Returns the pixels of two pairs; with FEW_REGISTERS, only the first.
INLINE int4 samplesOf(char8 pairs, Direction turned, Site site, __local const float* patch)
{
    const float8 offsets = convert_float8(pairs);
    const int4 x = rounded(offsets.s0246 * turned.cosine - offsets.s1357 * turned.sine);
    const int4 y = rounded(offsets.s0246 * turned.sine + offsets.s1357 * turned.cosine);
    const int4 tops = (x + PATTERN_REACH) * PATCH_STEP + y + PATTERN_REACH;
    const float8 a = vload8(0, patch + tops.x), b = vload8(0, patch + tops.y),
                 c = vload8(0, patch + tops.z), d = vload8(0, patch + tops.w);
#define TAKE_ROW(n) column[n] = LANES(a.s##n, b.s##n, c.s##n, d.s##n)
    Blurring column[BLUR_TAPS];
    TAKE_ROW(0), TAKE_ROW(1), TAKE_ROW(2), TAKE_ROW(3), TAKE_ROW(4), TAKE_ROW(5), TAKE_ROW(6);
    int4 samples = rounded((float4)blurredDown(column + BLUR_REACH, 1));
    if (site.isNearEdge)
        samples = (int4)(sampleAt(x.x, y.x, samples.x, site), sampleAt(x.y, y.y, samples.y, site),
                         sampleAt(x.z, y.z, samples.z, site), sampleAt(x.w, y.w, samples.w, site));
    return samples;
}

// Returns the descriptor bits of two pixel pairs.
INLINE uint compareTwo(char8 pairs, Direction turned, Site site, __local const float* patch)
{
    int4 samples = FEW_REGISTERS ? 0 : samplesOf(pairs, turned, site, patch);
    for (int n = 0; FEW_REGISTERS && n < ROLLED(4); ++n)
        samples = (int4)(samples.yzw,
                         samplesOf(as_char8(as_ulong(pairs) >> 16 * n), turned, site, patch).x);
    return (samples.x < samples.y) + 2 * (samples.z < samples.w);
}

INLINE void comparePairs(__global const char8* pairs, float angle, Site site,
                         __local const float* patch, __local uint* words)
{
    const Direction turned = directionOf(angle);
    NO_UNROLL
    for (uint n = get_local_id(0); n < DESCRIPTOR_BITS / 2; n += get_local_size(0)) {
        const uint bits = compareTwo(pairs[n], turned, site, patch) << 2 * n % 32;
        if (get_local_size(0) == 1)
            words[2 * n / 32] |= bits;
        else
            atomic_or(&words[2 * n / 32], bits);
    }
}

// The corners have a keypointKey if `findsAngles`, and otherwise an orientedKey. A gap gets an
// angle of -1 and no bits. `descriptors` may be null.
__kernel void describe(IMAGE_PARAMETER(frame), __global uchar* pyramid,
                       __global const DescribedLevel* levels, int levelCount,
                       __global const ListHeader* corners, int findsAngles,
                       __global ListHeader* keypoints, __global ListHeader* descriptors,
                       COMPLETION_PARAMETER)
{
    NULL_IF_ABSENT(descriptors);
    const bool inputsComplete = INPUTS_COMPLETE();
    __local Blurring patch[BLOCKS_ACROSS * BLURRED_COLS * BLOCKS_DOWN];
    __local Totals totals;
    const int me = get_local_id(0), size = get_local_size(0),
              count = inputsComplete ? corners->count : 0;
    NO_UNROLL
    for (int index = get_group_id(0); index < count; index += get_num_groups(0)) {
        const Corner corner = ENTRIES(const Corner, corners)[index];
        const uint strength = strengthIn(corner);
        int level = 0;
        for (int other = 1; other < levelCount; ++other)
            level += levels[other].firstIndex <= pixelIn(corner);
        const Site site = siteOf(corner, levels[level], IMAGE(frame), pyramid);
        for (int w = me; w < (int)(sizeof totals / sizeof(int)); w += size)
            ((__local int*)&totals)[w] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);

        const int2 moments = blurRows(site, patch);
        if (moments.x != 0 || moments.y != 0) {
            atomic_add(&totals.momentX, moments.x);
            atomic_add(&totals.momentY, moments.y);
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        const float angle = isGap(corner) ? -1
                            : findsAngles ? angleOf(totals.momentX, totals.momentY)
                                          : as_float(angleBitsIn(corner));
        if (descriptors && !isGap(corner))
            comparePairs((__global const char8*)(levels + levelCount), angle, site,
                         (__local const float*)patch, totals.words);
        barrier(CLK_LOCAL_MEM_FENCE);

        for (int w = me; descriptors && w < DESCRIPTOR_WORDS; w += size)
            ENTRIES(Descriptor, descriptors)[index].words[w] = totals.words[w];
        if (me == size - 1) {
            const Oriented keypoint = {corner.x, corner.y, angle, strength, level};
            ENTRIES(Oriented, keypoints)[index] = keypoint;
        }
    }
    if (SIGNAL_COMPLETION()) {
        const ListHeader header = {count, corners->needed, completion.sequence};
        *keypoints = header;
        if (descriptors)
            *descriptors = header;
    }
}
