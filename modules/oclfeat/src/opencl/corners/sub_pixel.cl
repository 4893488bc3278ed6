// SPDX-License-Identifier: Apache-2.0
// cornerSubPix. A group takes a point, and every work-item computes the same steps.
#include "lib/points.cl"
#include "lib/source.cl"
#include "shared/completion.h"
#include "shared/list.h"
#include "shared/sub_pixel.h"

PARAMETER(HALF_COLS);
PARAMETER(HALF_ROWS);

#define WINDOW_COLS (2 * HALF_COLS + 1)
#define WINDOW_ROWS (2 * HALF_ROWS + 1)
// The window with a pixel around it, for the differences.
#define PATCH_COLS (WINDOW_COLS + 2)
#define PATCH_ROWS (WINDOW_ROWS + 2)

// Interpolates the patch around `centre` bilinearly, repeating the image's edge.
INLINE void samplePatch(__local float* patch, Image image, float2 centre)
{
    const float2 origin = centre - (float2)(HALF_COLS + 1, HALF_ROWS + 1);
    const int2 first = convert_int2(floor(origin));
    float2 fraction = origin - floor(origin);
    if (SRC_DEPTH == DEPTH_8U && isInside(first.x, image.cols - PATCH_COLS) &&
        isInside(first.y, image.rows - PATCH_ROWS))
        fraction.x = liftedFraction(fraction.x);
    NO_UNROLL
    for (uint i = get_local_id(0); i < PATCH_COLS * PATCH_ROWS; i += get_local_size(0)) {
        const int x = first.x + i % PATCH_COLS, y = first.y + i / PATCH_COLS;
        const int left = clamp(x, 0, image.cols - 1), right = clamp(x + 1, 0, image.cols - 1);
        __global const Src* above = ROW(const Src, image, clamp(y, 0, image.rows - 1));
        __global const Src* below = ROW(const Src, image, clamp(y + 1, 0, image.rows - 1));
        patch[i] = between(between(above[left], below[left], fraction.y),
                           between(above[right], below[right], fraction.y), fraction.x);
    }
}

INLINE void sumColumns(__local Moments* columns, __local const float* patch,
                       __global const float* weights)
{
    NO_UNROLL
    for (int x = get_local_id(0); x < WINDOW_COLS; x += get_local_size(0)) {
        Moments sum; // NO_TABLES
        sum.xx = sum.xy = sum.yy = sum.x = sum.y = 0;
        UNROLL
        for (int y = 0; y < WINDOW_ROWS; ++y) {
            __local const float* at = patch + (y + 1) * PATCH_COLS + x + 1;
            Moments pixel;
            takeMoments(&pixel, at[1] - at[-1], at[PATCH_COLS] - at[-PATCH_COLS],
                        weights[y * WINDOW_COLS + x], x - HALF_COLS, y - HALF_ROWS);
            addMoments(&sum, &pixel);
        }
        columns[x] = sum;
    }
}

// `header` is the results' list header, and may be null. If the list `done` is not null, only the
// points from its count up to the count in `header` are refined.
__kernel void refineCorners(IMAGE_PARAMETER(image), __global const float* weights,
                            SubPixelRules rules, IMAGE_PARAMETER(from), IMAGE_PARAMETER(to),
                            __global const ListHeader* done, __global ListHeader* header,
                            COMPLETION_PARAMETER)
{
    NULL_IF_ABSENT(done);
    NULL_IF_ABSENT(header);
    const bool inputsComplete = INPUTS_COMPLETE();
    __local float patch[PATCH_COLS * PATCH_ROWS];
    __local Moments columns[WINDOW_COLS];
    const Image image = IMAGE(image);
    const int index = GROUP_INDEX() + LOAD_IF(done, &done->count, progress, 0);
    const bool hasPoint =
        inputsComplete && index < LOAD_IF(done, &header->count, progress, INT_MAX);
    __global const int* given = ROW(const int, IMAGE(from), index);
    const float2 start = as_float2((int2)(LOAD_IF(hasPoint, given, progress, as_int(-1.0f)),
                                          LOAD_IF(hasPoint, given + 1, progress, as_int(-1.0f))));
    float x = start.x, y = start.y;
    bool goesOn = x >= 0 && y >= 0 && x < image.cols && y < image.rows;
    barrier(CLK_GLOBAL_MEM_FENCE); // `from` and `to` may be the same list.
    for (int step = 0; step < rules.iterations && goesOn; ++step) {
        samplePatch(patch, image, (float2)(x, y));
        barrier(CLK_LOCAL_MEM_FENCE);
        sumColumns(columns, patch, weights);
        barrier(CLK_LOCAL_MEM_FENCE);
        Moments sum = columns[0];
        UNROLL
        for (int n = 1; n < WINDOW_COLS; ++n) {
            const Moments column = columns[n];
            addMoments(&sum, &column);
        }
        goesOn = takeStep(&x, &y, sum, image.cols, image.rows, rules.lastStep);
    }
    const bool hasStrayed = fabs(x - start.x) > HALF_COLS || fabs(y - start.y) > HALF_ROWS;
    if (get_local_id(0) == 0 && hasPoint)
        storePoint(hasStrayed ? start : (float2)(x, y), IMAGE(to), index);
    SIGNAL_COMPLETION_IN(header);
}
