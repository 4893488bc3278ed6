// SPDX-License-Identifier: Apache-2.0
// cv::resize with INTER_LINEAR_EXACT for one channel of 8 or 16 bits.
#include "lib/image.cl"

typedef TYPE_OF(SRC_DEPTH) Pixel;
#define FRACTION_BITS (8 * BYTES_OF(SRC_DEPTH))
#if SRC_DEPTH == DEPTH_8U
typedef uint Wide;
#else
typedef ulong Wide;
#endif

INLINE Wide blend(Wide first, Wide second, int fraction)
{
    return first * ((1 << FRACTION_BITS) - fraction) + second * fraction;
}

// From `firstTap` on, `taps` has for each column and then each row of dst the first source position
// and the weight of the next one.
__kernel void resize(IMAGE_PARAMETER(src), IMAGE_PARAMETER(dst), __global const int2* taps,
                     int firstTap)
{
    const Image src = IMAGE(src), dst = IMAGE(dst);
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= dst.cols || y >= dst.rows)
        return;
    const int2 col = taps[firstTap + x], row = taps[firstTap + dst.cols + y];
    const int right = min(col.x + 1, src.cols - 1);
    const __global Pixel* upper = ROW(Pixel, src, row.x);
    const __global Pixel* lower = ROW(Pixel, src, min(row.x + 1, src.rows - 1));
    const Wide sum = blend(blend(upper[col.x], upper[right], col.y),
                           blend(lower[col.x], lower[right], col.y), row.y);
    ROW(Pixel, dst, y)[x] = (sum + ((Wide)1 << (2 * FRACTION_BITS - 1))) >> (2 * FRACTION_BITS);
}
