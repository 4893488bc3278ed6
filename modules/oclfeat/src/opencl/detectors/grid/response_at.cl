// SPDX-License-Identifier: Apache-2.0
// The result of corners/response.cl at one pixel, for Sobel aperture 3 and BORDER_REFLECT_101.
#include "corners/measure.cl"
#include "lib/image.cl"
#include "lib/source.cl"

#if SRC_DEPTH == DEPTH_8U
typedef int Value;
#else
typedef float Value;
#endif

INLINE float responseAt(Image image, int2 at, int blockSize, float scale, float k)
{
    Value xx = 0, xy = 0, yy = 0;
    const int2 corner = at - blockSize / 2;
    for (int r = 0; r < blockSize; ++r) {
        const int y = borderIndex(corner.y + r, image.rows, BORDER_REFLECT_101);
        const __global Src* above = ROW(Src, image, abs(y - 1));
        const __global Src* row = ROW(Src, image, y);
        const __global Src* below = ROW(Src, image, y + 1 < image.rows ? y + 1 : y - 1);
        for (int c = 0; c < blockSize; ++c) {
            const int x = borderIndex(corner.x + c, image.cols, BORDER_REFLECT_101);
            const int left = abs(x - 1), right = x + 1 < image.cols ? x + 1 : x - 1;
            const Value dx = above[right] - above[left] + 2 * (row[right] - row[left]) +
                             below[right] - below[left];
            const Value dy =
                below[left] - above[left] + 2 * (below[x] - above[x]) + below[right] - above[right];
            xx += dx * dx;
            xy += dx * dy;
            yy += dy * dy;
        }
    }
    return measure(xx, xy, yy, scale, k);
}
