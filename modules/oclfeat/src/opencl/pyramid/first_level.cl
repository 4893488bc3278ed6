// SPDX-License-Identifier: Apache-2.0
// Copies an image into level 0 of its pyramid, as a side job of a kernel that reads it anyway.
#include "lib/image.cl"
#include "lib/source.cl"

// The first `groups` groups of a one-dimensional launch must call this with their global ids.
// Level 0 lies at the start of the pyramid's buffer, and has packed rows.
INLINE void copyToFirstLevel(Image image, __global uchar* pyramid, uint item, int groups)
{
    const uint rowBytes = image.cols * SRC_BYTES, perRow = DIV_UP(rowBytes, 16);
    NO_UNROLL
    for (uint i = item; i < perRow * image.rows; i += groups * get_local_size(0)) {
        const uint y = i / perRow, start = i % perRow * 16;
        __global const uchar* from = ROW(uchar, image, y) + start;
        __global uchar* to = pyramid + (y * rowBytes + start);
        if (start + 16 > rowBytes) {
            NO_UNROLL
            for (uint n = 0; n < rowBytes - start; ++n)
                to[n] = from[n];
        } else if (((uintptr_t)from | (uintptr_t)to) % 16 == 0) {
            *(__global uint4*)to = *(__global const uint4*)from;
        } else {
            vstore16(vload16(0, from), 0, to);
        }
    }
}
