// SPDX-License-Identifier: Apache-2.0
// One pyramid level. A work-item makes ROWS x COLS pixels; output i is centred on input 2i,
// counted from the source's origin.
#define WINDOW_LEFT (2 * SRC_CN)
#define WINDOW_RIGHT SRC_CN
#define WINDOW_BODY (2 * COLS * SRC_CN)
#define DST_DEPTH SRC_DEPTH
#define DST_CN SRC_CN
#define STORE_LENGTH (COLS * SRC_CN)
#include "lib/schedule.cl"
#include "lib/store.cl"
#include "lib/window.cl"
#include "pyramid/binomial.cl"
#include "shared/completion.h"

#define INPUT_ROWS (2 * ROWS + 3)

INLINE void filterAcross(Sum* across, const Window* window, int r)
{
    TILE_LOOP
    for (int c = 0; c < COLS; ++c) {
        UNROLL
        for (int channel = 0; channel < SRC_CN; ++channel) {
            const int i = 2 * c * SRC_CN + channel;
            across[c * SRC_CN + channel] =
                binomial(windowAt(window, r, i - 2 * SRC_CN), windowAt(window, r, i - SRC_CN),
                         windowAt(window, r, i), windowAt(window, r, i + SRC_CN),
                         windowAt(window, r, i + 2 * SRC_CN));
        }
    }
}

__kernel void pyrDown(IMAGE_PARAMETER(src), IMAGE_PARAMETER(dst), int rounding,
                      COMPLETION_PARAMETER)
{
    const Image src = PLANE(src), dst = PLANE(dst);
    const int x = get_global_id(0) * COLS, y = get_global_id(1) * ROWS;
    if (x < dst.cols && y < dst.rows) {
        Sum across[INPUT_ROWS][STORE_LENGTH];
        FOR_EACH_WINDOW (top, WINDOW_ROWS) {
            Window window;
            loadWindow(&window, src, (src.x + 2 * x) * SRC_CN, src.y + 2 * y - 2 + top);
            TILE_LOOP
            LONG_LOOP (r, WINDOW_ROWS)
                if (top + r < INPUT_ROWS)
                    filterAcross(across[top + r], &window, r);
        }
        TILE_LOOP
        for (int o = 0; o < ROWS; ++o) {
            const int i = 2 * o;
            Dst results[STORE_LENGTH];
            TILE_LOOP
            for (int c = 0; c < STORE_LENGTH; ++c)
                results[c] = normalize256(binomial(across[i][c], across[i + 1][c], across[i + 2][c],
                                                   across[i + 3][c], across[i + 4][c]),
                                          rounding);
            storeRow(dst, x * SRC_CN, y + o, results);
        }
    }
    SIGNAL_COMPLETION();
}
