// SPDX-License-Identifier: Apache-2.0
// The window of lib/window.cl in registers. Pixels stay packed in 32-bit words until they are used,
// so all of a window's loads are in flight together. Each column of words is read with wide loads
// if it lies inside the image, and element by element if not.

#define PER_WORD (4 / SRC_BYTES)
#define ELEMENT_BITS (8 * SRC_BYTES)
#define ELEMENT_MASK (0xffffffffu >> (32 - ELEMENT_BITS))
#define BODY_WORDS (WINDOW_BODY / PER_WORD)
#define LOAD_WORDS (ALIGNED ? CHUNK_OF(BODY_WORDS) : 1)
#define HALO_WORDS(elements)                                                                       \
    ((elements) <= PER_WORD ? DIV_UP(elements, PER_WORD)                                           \
                            : DIV_UP(elements, PER_WORD * LOAD_WORDS) * LOAD_WORDS)
#define LEFT_WORDS HALO_WORDS(WINDOW_LEFT)
#define RIGHT_WORDS HALO_WORDS(WINDOW_RIGHT)

// Rows that may start inside a word are read as whole words, one too many, and shifted into place.
#define SHIFTED (!ALIGNED && PER_WORD > 1)

// Words count from the start of the body, so those of the left halo are negative.
#define END_WORD (BODY_WORDS + RIGHT_WORDS)
#define WORD(window, r, w) (window)->words[r][LEFT_WORDS + (w)]

typedef struct {
    uint words[WINDOW_ROWS][LEFT_WORDS + END_WORD + SHIFTED];
} Window;

typedef const __global uchar* Bytes;

// Returns the width, in words, of the load that fetches word w.
INLINE int loadWidth(int w)
{
    return (w < 0 && LEFT_WORDS == 1) || (w >= BODY_WORDS && RIGHT_WORDS == 1) ? 1 : LOAD_WORDS;
}

INLINE bool isLoadedWide(Image image, int x, int w)
{
    const int width = loadWidth(w);
    const int lastStart = image.cols * SRC_CN - (width + SHIFTED) * PER_WORD;
    return w >= -LEFT_WORDS && w < END_WORD &&
           isInside(x + (w & -width) * PER_WORD, max(lastStart + 1, 0));
}

INLINE uint wordPhase(Bytes at)
{
    return SHIFTED ? (uint)(uintptr_t)at % 4 : 0;
}

INLINE void loadWide(Window* window, const Bytes* rows, int w)
{
    UNROLL
    for (int r = 0; r < WINDOW_ROWS; ++r) {
        const __global uint* from = (const __global uint*)(rows[r] - wordPhase(rows[r])) + w;
        uint* to = &WORD(window, r, w);
        if (loadWidth(w) == 4) {
            const uint4 chunk = *(const __global uint4*)from;
            to[0] = chunk.x, to[1] = chunk.y, to[2] = chunk.z, to[3] = chunk.w;
        } else if (loadWidth(w) == 2) {
            const uint2 chunk = *(const __global uint2*)from;
            to[0] = chunk.x, to[1] = chunk.y;
        } else {
            to[0] = *from;
        }
    }
}

INLINE uint loadBits(Bytes at)
{
    return SRC_BYTES == 1   ? *at
           : SRC_BYTES == 2 ? *(const __global ushort*)at
                            : *(const __global uint*)at;
}

INLINE bool isInWindow(int element)
{
    return element >= -WINDOW_LEFT && element < WINDOW_BODY + WINDOW_RIGHT;
}

INLINE void gatherWord(Window* window, Image image, const Bytes* rows, int x, int w)
{
    int offsets[PER_WORD];
    uint kept = 0; // Clears the elements that are a constant border's zeros.
    UNROLL
    for (int i = 0; i < PER_WORD; ++i) {
        const int element =
            isInWindow(w * PER_WORD + i) ? borderElement(image, x + w * PER_WORD + i) : -1;
        offsets[i] = (max(element, 0) - x) * SRC_BYTES;
        kept |= element < 0 ? 0 : ELEMENT_MASK << i * ELEMENT_BITS;
    }
    UNROLL
    for (int r = 0; r < WINDOW_ROWS; ++r) {
        uint word = 0;
        UNROLL
        for (int i = 0; i < PER_WORD; ++i)
            if (isInWindow(w * PER_WORD + i))
                word += loadBits(rows[r] + offsets[i]) << i * ELEMENT_BITS;
        WORD(window, r, w) = word & kept;
    }
}

INLINE void loadWindow(Window* window, Image image, int x, int y)
{
    Bytes rows[WINDOW_ROWS]; // Each points to element x of its row.
    const Bytes column = image.data + (image.offset + x * SRC_BYTES);
    const bool hasBorderRows = y < 0 || y + WINDOW_ROWS > image.rows;
    UNROLL
    for (int r = 0; r < WINDOW_ROWS; ++r)
        rows[r] = r == 0 ? column + (long)y * image.step : rows[r - 1] + (uint)image.step;
    if (hasBorderRows) {
        UNROLL
        for (int r = 0; r < WINDOW_ROWS; ++r)
            rows[r] = column + max(borderIndex(y + r, image.rows, image.border), 0) * image.step;
    }

#if SHIFTED
    // Words that are not loaded still go through the shift, where an undefined one spoils the rest.
    UNROLL
    for (int r = 0; r < WINDOW_ROWS; ++r) {
        UNROLL
        for (int w = -LEFT_WORDS; w <= END_WORD; ++w)
            WORD(window, r, w) = 0;
    }
#endif
    UNROLL
    for (int w = -LEFT_WORDS; w < END_WORD + SHIFTED; ++w)
        if (w % loadWidth(w) == 0 &&
            (isLoadedWide(image, x, w) || (SHIFTED && isLoadedWide(image, x, w - 1))))
            loadWide(window, rows, w);
#if SHIFTED
    UNROLL
    for (int r = 0; r < WINDOW_ROWS; ++r) {
        UNROLL
        for (int w = -LEFT_WORDS; w < END_WORD; ++w)
            WORD(window, r, w) =
                shiftBytes(WORD(window, r, w), WORD(window, r, w + 1), wordPhase(rows[r]));
    }
#endif

    if (!isLoadedWide(image, x, -LEFT_WORDS) || !isLoadedWide(image, x, END_WORD - 1)) {
        UNROLL
        LONG_STEPS (w, -LEFT_WORDS, END_WORD, 1)
            if (!isLoadedWide(image, x, w))
                gatherWord(window, image, rows, x, w);
    }
    if (hasBorderRows && image.border == BORDER_CONSTANT) {
        UNROLL
        for (int r = 0; r < WINDOW_ROWS; ++r) {
            UNROLL
            for (int w = -LEFT_WORDS; w < END_WORD; ++w)
                WORD(window, r, w) = isInside(y + r, image.rows) ? WORD(window, r, w) : 0;
        }
    }
}

// Returns element i of row r in the low bytes, combined with the high bytes of `above`.
INLINE uint windowBits(const Window* window, int r, int i, uint above)
{
    const int n = LEFT_WORDS * PER_WORD + i;
    return pickBytes(window->words[r][n / PER_WORD], n % PER_WORD * SRC_BYTES, SRC_BYTES, above);
}

// Returns the word that starts with element i of row r.
INLINE uint windowWord(const Window* window, int r, int i)
{
    const int n = LEFT_WORDS * PER_WORD + i;
    const uint* words = &window->words[r][n / PER_WORD];
    return n % PER_WORD == 0 ? words[0] : shiftBytes(words[0], words[1], n % PER_WORD * SRC_BYTES);
}

#define EACH_ELEMENT (0xffffffffu / ELEMENT_MASK)

// Compares two words of unsigned elements. Each element of the result is 1 if a > b, and else 0.
INLINE uint exceedIn(uint a, uint b)
{
    const uint lowBits = ~(EACH_ELEMENT << ELEMENT_BITS - 1);
    const uint sum = (a & lowBits) + (~b & lowBits);
    return (a & ~b | (a | ~b) & sum) >> ELEMENT_BITS - 1 & EACH_ELEMENT;
}

INLINE Src windowAt(const Window* window, int r, int i)
{
#if SRC_DEPTH == DEPTH_32F
    return as_float(windowBits(window, r, i, 0));
#else
    return (Src)windowBits(window, r, i, 0);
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
    return as_float(windowBits(window, r, i, 0x4b000000u) ^ bias) - (0x1p23f + bias);
#endif
}
