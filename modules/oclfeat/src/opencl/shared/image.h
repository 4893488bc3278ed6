// SPDX-License-Identifier: Apache-2.0
// Where an image lies in a buffer.
#pragma once

#include "shared/both.h"

SHARED_BEGIN

// Positions are relative to the first readable pixel.
struct Layout {
    int offset;     // The byte offset of that pixel in the buffer.
    int step;       // Bytes from one row to the next.
    int cols, rows; // The size of the readable area. The border rule applies outside it.
    int x, y;       // The *origin*: the pixel that corresponds to the result's (0, 0).
    int border;
    int planeStep; // Bytes from one plane of a stack to the next; 0 if there is only one.
};
SHARED_STRUCT(Layout, 32);

SHARED_END
