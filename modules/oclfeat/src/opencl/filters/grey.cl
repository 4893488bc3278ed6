// SPDX-License-Identifier: Apache-2.0
// Turns BGR or BGRA integers into grey, with cvtColor's weights.
#include "lib/image.cl"
#include "lib/source.cl"
#include "shared/completion.h"

__kernel void toGrey(IMAGE_PARAMETER(src), IMAGE_PARAMETER(dst), COMPLETION_PARAMETER)
{
    const Image src = IMAGE(src);
    const uint y = get_global_id(0) / src.cols, x = get_global_id(0) % src.cols;
    if (y < src.rows) {
        __global const Src* pixel = ROW(const Src, src, y) + x * SRC_CN;
        ROW(Src, IMAGE(dst), y)
        [x] = 3735 * pixel[0] + 19235 * pixel[1] + 9798 * pixel[2] + 16384 >> 15;
    }
    SIGNAL_COMPLETION();
}
