// SPDX-License-Identifier: Apache-2.0
// The window of lib/window.cl in registers. Pixels stay packed in 32-bit words until they are used,
// so all of a window's loads are in flight together. The two halos and the body each come by wide
// loads if they lie inside the image, and element by element if not.

#define PER_WORD (4 / SRC_BYTES)
#define BODY_WORDS (WINDOW_BODY / PER_WORD)
#define LOAD_WORDS (ALIGNED ? CHUNK_OF(BODY_WORDS) : 1)
#define HALO_WORDS(elements)                                                                       \
    ((elements) <= PER_WORD ? DIV_UP(elements, PER_WORD)                                           \
                            : DIV_UP(elements, PER_WORD * LOAD_WORDS) * LOAD_WORDS)
#define LEFT_WORDS HALO_WORDS(WINDOW_LEFT)
#define WINDOW_WORDS (LEFT_WORDS + BODY_WORDS + HALO_WORDS(WINDOW_RIGHT))

// Rows that may start inside a word are read as whole words, one too many, and shifted into place.
#define SHIFTED (!ALIGNED && PER_WORD > 1)

typedef struct {
    uint words[WINDOW_ROWS][WINDOW_WORDS];
} Window;

// In the functions below, `begin` and `end` are constants that pick a part of the window's words,
// and `first` is the element at word 0.

INLINE void loadWords(uint* words, Image image, uint row, int first, int begin, int end)
{
    const uint offset = row + (first + begin * PER_WORD) * SRC_BYTES;
    const __global uint* from = (__global uint*)(image.data + (SHIFTED ? offset & ~3u : offset));
    const int width = (end - begin) % LOAD_WORDS == 0 ? LOAD_WORDS : 1;
    UNROLL
    for (int w = 0; w < WINDOW_WORDS; ++w) {
        const int n = w - begin;
        if (n < 0 || w >= end)
            continue;
        if (SHIFTED) {
            words[w] = (uint)(upsample(from[n + 1], from[n]) >> (offset * 8 & 31));
        } else if (width == 4) {
            const uint4 chunk = ((const __global uint4*)from)[n / 4];
            words[w] = n % 4 == 0 ? chunk.x : n % 4 == 1 ? chunk.y : n % 4 == 2 ? chunk.z : chunk.w;
        } else if (width == 2) {
            const uint2 chunk = ((const __global uint2*)from)[n / 2];
            words[w] = n % 2 == 0 ? chunk.x : chunk.y;
        } else {
            words[w] = from[n];
        }
    }
}

INLINE uint loadBits(Image image, uint offset)
{
    const __global uchar* at = image.data + offset;
    return SRC_BYTES == 1 ? *at : SRC_BYTES == 2 ? *(__global ushort*)at : *(__global uint*)at;
}

INLINE void gatherWords(Window* window, Image image, const int* rows, int first, int begin, int end)
{
    UNROLL
    for (int i = 0; i < WINDOW_WORDS * PER_WORD; ++i) {
        const int w = i / PER_WORD;
        const int fromBody = i - LEFT_WORDS * PER_WORD;
        if (w < begin || w >= end)
            continue;
        const bool isUsed = fromBody >= -WINDOW_LEFT && fromBody < WINDOW_BODY + WINDOW_RIGHT;
        const int element = isUsed ? borderElement(image, first + i) : -1;
        UNROLL
        for (int r = 0; r < WINDOW_ROWS; ++r) {
            const uint bits =
                (element | rows[r]) < 0 ? 0 : loadBits(image, rows[r] + element * SRC_BYTES);
            const int shift = i % PER_WORD * SRC_BYTES * 8;
            window->words[r][w] = shift == 0 ? bits : window->words[r][w] | bits << shift;
        }
    }
}

INLINE void loadPart(Window* window, Image image, const int* rows, bool hasZeroRow, int first,
                     int begin, int end)
{
    if (begin == end)
        return;
    if (!hasZeroRow && first + begin * PER_WORD >= 0 &&
        first + (end + SHIFTED) * PER_WORD <= image.cols * SRC_CN) {
        UNROLL
        for (int r = 0; r < WINDOW_ROWS; ++r)
            loadWords(window->words[r], image, rows[r], first, begin, end);
    } else {
        gatherWords(window, image, rows, first, begin, end);
    }
}

INLINE void loadWindow(Window* window, Image image, int x, int y)
{
    int rows[WINDOW_ROWS]; // Byte offsets; -1 for a row of zeros.
    bool hasZeroRow = false;
    if (y >= 0 && y + WINDOW_ROWS <= image.rows) {
        UNROLL
        for (int r = 0; r < WINDOW_ROWS; ++r)
            rows[r] = rowOffset(image, y + r);
    } else {
        hasZeroRow = image.border == BORDER_CONSTANT;
        UNROLL
        for (int r = 0; r < WINDOW_ROWS; ++r) {
            const int row = borderIndex(y + r, image.rows, image.border);
            rows[r] = row < 0 ? -1 : (int)rowOffset(image, row);
        }
    }
    const int first = x - LEFT_WORDS * PER_WORD;
    loadPart(window, image, rows, hasZeroRow, first, LEFT_WORDS, LEFT_WORDS + BODY_WORDS);
    loadPart(window, image, rows, hasZeroRow, first, 0, LEFT_WORDS);
    loadPart(window, image, rows, hasZeroRow, first, LEFT_WORDS + BODY_WORDS, WINDOW_WORDS);
}

INLINE uint windowBits(const Window* window, int r, int i)
{
    const int n = LEFT_WORDS * PER_WORD + i;
    const uint word = window->words[r][n / PER_WORD];
    return word >> (n % PER_WORD * SRC_BYTES * 8) & 0xffffffffu >> (32 - SRC_BYTES * 8);
}

INLINE Src windowAt(const Window* window, int r, int i)
{
#if SRC_DEPTH == DEPTH_32F
    return as_float(windowBits(window, r, i));
#else
    return (Src)windowBits(window, r, i);
#endif
}

// GPUs convert integers at a fraction of their arithmetic rate. Putting the value into the
// mantissa of 2^23 and subtracting that is exact and runs at the full rate.
INLINE float windowFloat(const Window* window, int r, int i)
{
#if SRC_BYTES == 4
    return windowAt(window, r, i);
#else
    const uint bias = SRC_DEPTH == DEPTH_16S ? 0x8000 : 0;
    return as_float(windowBits(window, r, i) ^ (0x4b000000u | bias)) - (0x1p23f + bias);
#endif
}
