// SPDX-License-Identifier: Apache-2.0
// The FAST scores of an image.
#define DST_DEPTH SRC_DEPTH
#define DST_CN 1
#define STORE_LENGTH COLS
#include "detectors/fast/score_rows.cl"
#include "lib/store.cl"
#include "shared/completion.h"

__kernel void fastScore(IMAGE_PARAMETER(src), IMAGE_PARAMETER(dst), int threshold, int bias,
                        COMPLETION_PARAMETER)
{
    const Image src = PLANE(src), dst = PLANE(dst);
    const int x = get_global_id(0) * COLS, y = get_global_id(1) * ROWS;
    if (x < dst.cols && y < dst.rows) {
        Window window;
        loadRings(&window, src, x, y);
        TILE_LOOP
        LONG_LOOP (o, ROWS) {
            Dst scores[COLS];
            scoreTileRow(scores, &window, src, x, y, o, threshold, bias);
            storeRow(dst, x, y + o, scores);
        }
    }
    SIGNAL_COMPLETION();
}
