// SPDX-License-Identifier: Apache-2.0
// Where an image lies in a buffer.
#pragma once

#include "shared/both.h"

SHARED_BEGIN

// Positions count from the first readable pixel.
struct Layout {
    int offset;     // Of that pixel, in bytes.
    int step;       // Bytes from one row to the next.
    int cols, rows; // The readable pixels; the border starts beyond them.
    int x, y;       // The pixel that corresponds to the result's (0, 0).
    int border;
};
SHARED_STRUCT(Layout, 28);

SHARED_END
