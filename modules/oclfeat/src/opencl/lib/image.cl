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
    PADDING_WORD;
} Image;

// IMAGE_PARAMETER declares a device::View as kernel parameters, and IMAGE makes an Image of them.
#define IMAGE_PARAMETER(name) __global uchar *name##Data, const Layout name##Layout
#define IMAGE(name) makeImage(name##Data, name##Layout)

// In a kernel that takes stacks, the launch's third axis picks the plane. Unlike get_global_id,
// this form shows a compiler that it is the same for a whole group.
#define PLANE(name)                                                                                \
    makePlane(name##Data, name##Layout, (int)get_global_offset(2) + (int)get_group_id(2))

INLINE Image makePlane(__global uchar* data, Layout at, int plane)
{
    const int offset = at.offset + plane * at.planeStep;
    const Image image = {data, offset, at.step, at.cols, at.rows, at.x, at.y, at.border};
    return image;
}

INLINE Image makeImage(__global uchar* data, Layout at)
{
    return makePlane(data, at, 0);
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

// Reflects a position that lies outside the image, once.
INLINE int reflect(int position, int length, int border)
{
    const int skipsEdge = border == BORDER_REFLECT_101 && length > 1;
    return (position < 0 ? skipsEdge : 2 * length - skipsEdge) - 1 - position;
}

// Returns n / divisor for n below 2^20, at a fifth of the cost of an integer division.
INLINE int smallQuotient(int n, int divisor)
{
    return (int)((n + 0.5f) / divisor);
}

// Where a reflecting or wrapping border maps an outside position. It uses no loop (FLAT_LOOPS).
typedef struct {
    int index;
    int laps; // The number of times that it crossed the whole image.
} Landing;

INLINE Landing landingOf(int position, int length, int border)
{
    const int beyond = position < 0 ? ~position : position - length;
    const int skipsEdge = border == BORDER_REFLECT_101 && length > 1;
    const int laps = smallQuotient(beyond, length - skipsEdge);
    const int inwards = beyond - laps * (length - skipsEdge) + skipsEdge;
    const bool isFromStart = (position < 0) != (border == BORDER_WRAP || laps & 1);
    const Landing landing = {isFromStart ? inwards : length - 1 - inwards, laps};
    return landing;
}

// Returns the row or column that the border maps a position to, or -1 where the border is zero.
INLINE int borderIndex(int position, int length, int border)
{
#if LOOPS_OVER_BORDER
    while (!isInside(position, length)) {
        if (border <= BORDER_REPLICATE)
            return border == BORDER_CONSTANT ? -1 : clamp(position, 0, length - 1);
        position = border == BORDER_WRAP ? position + (position < 0 ? length : -length)
                                         : reflect(position, length, border);
    }
    return position;
#else
    return isInside(position, length)   ? position
           : border > BORDER_REPLICATE  ? landingOf(position, length, border).index
           : border == BORDER_REPLICATE ? clamp(position, 0, length - 1)
                                        : -1;
#endif
}
