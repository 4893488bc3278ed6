// SPDX-License-Identifier: Apache-2.0
// The FAST scores of an image.
#include "detectors/fast.cl"

__kernel void fastScore(IMAGE_PARAMETER(src), IMAGE_PARAMETER(dst), int threshold, int bias)
{
    const Image src = IMAGE(src), dst = IMAGE(dst);
    const int x = get_global_id(0) * COLS, y = get_global_id(1) * ROWS;
    if (x < dst.cols && y < dst.rows)
        scoreTile(src, dst, x, y, threshold, bias);
}
