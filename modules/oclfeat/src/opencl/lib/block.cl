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

// Loads `cols` bytes, a constant number, from an offset in the image's buffer. It loads whole words
// and shifts them, so it reads up to 3 bytes before them and WORDS_FOR(cols) words from their
// start.
#define WORDS_FOR(cols) DIV_UP((cols) + 3, 4)
INLINE void loadWords(BlockRow* row, int cols, Image image, uint offset)
{
    const int last = WORDS_FOR(cols) - 1;
    const uint skew = (uint)(uintptr_t)image.data % 4, first = offset + skew;
    __global const uint* from = (__global const uint*)(image.data - skew + (first & ~3u));
    UNROLL
    for (int w = 0; w < BLOCK_WORDS; ++w)
        row->words[w] = LOADS_UNALIGNED ? as_uint(vload4(min(w, last), image.data + offset))
                                        : shiftBytes(from[w], from[min(w + 1, last)], first % 4);
}

// Loads the `cols` by `rows` bytes whose top left is `at`. Both sizes must be constants.
INLINE void loadBlock(BlockRow* block, int cols, int rows, Image image, int2 at)
{
    uint starts[MAX_BLOCK_ROWS];
    Mirror down = mirrorFrom(at.y, image.rows);
    UNROLL
    for (int r = 0; r < MAX_BLOCK_ROWS; ++r)
        starts[r] = rowOffset(image, takeMirrored(&down));

    const bool fits = at.x >= 3 && at.x + 4 * WORDS_FOR(cols) <= image.cols; // ONE_TEST
    if (fits) {
        UNROLL
        for (int r = 0; r < MAX_BLOCK_ROWS; ++r)
            if (r < rows)
                loadWords(&block[r], cols, image, starts[r] + at.x);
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
