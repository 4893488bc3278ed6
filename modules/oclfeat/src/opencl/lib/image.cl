// SPDX-License-Identifier: Apache-2.0
// Images and their borders.
#include "shared/image.h"

#define BORDER_CONSTANT 0
#define BORDER_REPLICATE 1
#define BORDER_REFLECT 2
#define BORDER_WRAP 3
#define BORDER_REFLECT_101 4

// A buffer with the fields of its Layout.
typedef struct {
    __global uchar* data;
    int offset, step, cols, rows, x, y, border;
} Image;

// A device::View among a kernel's parameters, and the Image made of it.
#define IMAGE_PARAMETER(name) __global uchar *name##Data, const Layout name##Layout
#define IMAGE(name) makeImage(name##Data, name##Layout)

INLINE Image makeImage(__global uchar* data, Layout at)
{
    const Image image = {data, at.offset, at.step, at.cols, at.rows, at.x, at.y, at.border};
    return image;
}

INLINE uint rowOffset(Image image, int y)
{
    return image.offset + y * image.step;
}

#define ROW(Type, image, y) ((__global Type*)((image).data + rowOffset(image, y)))

INLINE bool isInside(int position, int length)
{
    return (uint)position < (uint)length;
}

// One reflection of a position that lies outside.
INLINE int reflect(int position, int length, int border)
{
    const int skipsEdge = border == BORDER_REFLECT_101 && length > 1;
    return (position < 0 ? skipsEdge : 2 * length - skipsEdge) - 1 - position;
}

// The row or column that a position stands for, or -1 for a zero.
INLINE int borderIndex(int position, int length, int border)
{
    while (!isInside(position, length)) {
        if (border <= BORDER_REPLICATE)
            return border == BORDER_CONSTANT ? -1 : clamp(position, 0, length - 1);
        position = border == BORDER_WRAP ? position + (position < 0 ? length : -length)
                                         : reflect(position, length, border);
    }
    return position;
}
