// SPDX-License-Identifier: Apache-2.0
// Loads a small block of bytes at any position, in or outside the image, with BORDER_REFLECT_101.
#include "lib/mirror.cl"

PARAMETER(LOADS_UNALIGNED); // See device::ListTraits.

#define BLOCK_COLS 12
#define BLOCK_WORDS (BLOCK_COLS / 4)
#define MAX_BLOCK_ROWS 4

// A row's bytes stay packed until they are used, which takes a quarter of the registers.
typedef struct {
    uint words[BLOCK_WORDS];
} BlockRow;

INLINE int byteAt(const BlockRow* row, int c)
{
    return row->words[c / 4] >> c % 4 * 8 & 0xff;
}

// Loads the `cols` by `rows` bytes whose top left is `at`. Both sizes must be constants.
INLINE void loadBlock(BlockRow* block, int cols, int rows, Image image, int2 at)
{
    uint starts[MAX_BLOCK_ROWS];
    Mirror down = mirrorFrom(at.y, image.rows);
    UNROLL
    for (int r = 0; r < MAX_BLOCK_ROWS; ++r)
        starts[r] = rowOffset(image, takeMirrored(&down));

    // The fast path loads whole words and shifts them, if all of their bytes lie inside the row.
    const int words = DIV_UP(cols + 3, 4);
    if (at.x >= 3 && at.x + 4 * words <= image.cols) {
        const uint skew = (uint)(uintptr_t)image.data % 4;
        UNROLL
        for (int r = 0; r < MAX_BLOCK_ROWS; ++r) {
            const uint first = starts[r] + at.x + skew;
            __global const uint* from = (__global const uint*)(image.data - skew + (first & ~3u));
            UNROLL
            for (int w = 0; w < BLOCK_WORDS; ++w)
                if (r < rows)
                    block[r].words[w] =
                        LOADS_UNALIGNED
                            ? as_uint(vload4(min(w, words - 1), image.data + starts[r] + at.x))
                            : shiftBytes(from[w], from[min(w + 1, words - 1)], first % 4);
        }
        return;
    }
    Mirror across = mirrorFrom(at.x, image.cols);
    UNROLL
    for (int c = 0; c < BLOCK_COLS; ++c) {
        const int col = takeMirrored(&across);
        UNROLL
        for (int r = 0; r < MAX_BLOCK_ROWS; ++r)
            if (r < rows && c < cols)
                block[r].words[c / 4] = (c % 4 ? block[r].words[c / 4] : 0) +
                                        ((uint)image.data[starts[r] + col] << c % 4 * 8);
    }
}
