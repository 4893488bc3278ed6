// SPDX-License-Identifier: Apache-2.0
// The *window*: a work-item's private copy of part of an image, with the border applied.
//
// The includer defines, in elements (pixels times channels), WINDOW_BODY, by which work-items
// advance, and the halos WINDOW_LEFT and WINDOW_RIGHT.
// loadWindow(&window, image, x, y) puts the body at element x of row y; windowAt(&window, r, i) and
// windowFloat(&window, r, i) then return element x + i of row y + r.
#include "lib/image.cl"
#include "lib/source.cl"
#include "lib/tile.cl"

PARAMETER(WINDOW_ROWS); // Rows that are loaded together. The includer may fix this itself.

// Like borderIndex, for the elements of a row. Returns a negative number where the border is zero.
INLINE int borderElement(Image image, int element)
{
    const int pixel = (int)((uint)(element + 1024 * SRC_CN) / SRC_CN) - 1024;
    return borderIndex(pixel, image.cols, image.border) * SRC_CN + element - pixel * SRC_CN;
}

#if IN_REGISTERS
#include "lib/window_packed.cl"
#else

#define WINDOW_LENGTH (WINDOW_LEFT + WINDOW_BODY + WINDOW_RIGHT)

typedef struct {
    Src elements[WINDOW_ROWS][WINDOW_LENGTH];
} Window;

INLINE void loadWindow(Window* window, Image image, int x, int y)
{
    const int first = x - WINDOW_LEFT;
    const int begin = clamp(-first, 0, WINDOW_LENGTH);
    const int end = clamp(image.cols * SRC_CN - first, begin, WINDOW_LENGTH);
    int rows[WINDOW_ROWS];
    for (int r = 0; r < WINDOW_ROWS; ++r) {
        rows[r] = borderIndex(y + r, image.rows, image.border);
        if (rows[r] < 0) {
            for (int i = 0; i < WINDOW_LENGTH; ++i)
                window->elements[r][i] = 0;
        } else if (end - begin == WINDOW_LENGTH) {
            for (int i = 0; i < WINDOW_LENGTH; ++i)
                window->elements[r][i] = (ROW(Src, image, rows[r]) + first)[i];
        } else {
            for (int i = begin; i < end; ++i)
                window->elements[r][i] = ROW(Src, image, rows[r])[first + i];
        }
    }
    for (int n = 0; n < WINDOW_LENGTH - (end - begin); ++n) {
        const int i = n < begin ? n : n + end - begin;
        const int element = borderElement(image, first + i);
        NO_UNROLL
        for (int r = 0; r < WINDOW_ROWS; ++r)
            window->elements[r][i] =
                element < 0 || rows[r] < 0 ? 0 : ROW(Src, image, rows[r])[element];
    }
}

INLINE Src windowAt(const Window* window, int r, int i)
{
    return window->elements[r][WINDOW_LEFT + i];
}

INLINE float windowFloat(const Window* window, int r, int i)
{
    return windowAt(window, r, i);
}

#endif
