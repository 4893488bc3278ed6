// SPDX-License-Identifier: Apache-2.0
// A level of a pyramid as an image.
#include "lib/image.cl"

// Returns a level. Level 0 is read from the frame, which need not be in the pyramid's buffer.
INLINE Image levelImage(Image frame, __global uchar* pyramid, uint firstIndex, int offset, int step,
                        int cols, int rows)
{
    const bool isFrame = firstIndex == 0;
    const Layout layout = {isFrame ? frame.offset : offset,
                           isFrame ? frame.step : step,
                           cols,
                           rows,
                           0,
                           0,
                           BORDER_REFLECT_101};
    return makeImage(isFrame ? frame.data : pyramid, layout);
}

// Calls levelImage for a pointer to a GridLevel, in any address space.
#define GRID_LEVEL_IMAGE(level, frame, pyramid)                                                    \
    levelImage(frame, pyramid, (level)->firstIndex, (level)->offset, (level)->step,                \
               (level)->across.pixels, (level)->down.pixels)
