// SPDX-License-Identifier: Apache-2.0
// Hamming distances with a row in each lane. A *plane* holds the same byte of many rows, and a
// *panel* all planes of those rows. Where a shuffle is the way to count bits, a plane holds half a
// byte: the query's half then picks a table of distances, in which the plane is looked up.
#include "cpu/native.hpp"
#include "matching/comparison.hpp"
#include "matching/keys.hpp"

#include <opencv2/core/hal/hal.hpp>

#include <cstring>

namespace cv::oclfeat::matching {
OCLFEAT_SIMD_BEGIN

constexpr int PLANE_VECTORS = 4;
constexpr int PANEL_ROWS = PLANE_VECTORS * LANES<uchar>;
constexpr int PLANES_IN_BYTE = cpu::SHUFFLES_BYTES ? 2 : 1;
/// The queries that share each load of a plane, and those that use it while it is in the first
/// cache.
constexpr int TOGETHER = 2;
constexpr int IN_TURN = 8;
/// The most that is rearranged at a time.
constexpr int MOST_PANEL_ROWS = 1024;
constexpr int MOST_PANEL_BYTES = 128 << 10;

/// A key is the distance, except that it is summed in bytes, which stop at 255, for 256 bits at a
/// time. So it may lack 1 for each 255.
struct BitScale {
    static constexpr int BYTES_AT_A_TIME = 32;

    static short limitFor(float distance)
    {
        return static_cast<short>(distance > 0 ? cvCeil(std::min<float>(distance, SHRT_MAX)) : 0);
    }
    static short limitAfter(short key) { return saturate_cast<short>(key + key / UCHAR_MAX + 1); }
};

void transposeSixteen(v_uint8x16 (&square)[16])
{
    OCLFEAT_UNROLL
    for (int round = 0; round < 2; ++round) {
        v_uint8x16 zipped[16];
        OCLFEAT_UNROLL
        for (int i = 0; i < 8; ++i)
            v_zip(square[i], square[i + 8], zipped[2 * i], zipped[2 * i + 1]);
        OCLFEAT_UNROLL
        for (int i = 0; i < 8; ++i)
            v_zip(zipped[i], zipped[i + 8], square[2 * i], square[2 * i + 1]);
    }
}

/// Writes the planes of 16 rows. Where fewer are left, the last one is repeated.
void splitSixteenRows(const Mat& rows, int first, uchar* planes)
{
    const int width = std::min(rows.cols, 16);
    for (int next = 0; next < rows.cols; next += 16) {
        const int col = std::min(next, rows.cols - width);
        v_uint8x16 square[16];
        uchar padded[16][16];
        for (int i = 0; i < 16; ++i) {
            const uchar* bytes = rows.ptr(first + std::min(i, rows.rows - 1 - first)) + col;
            if (width < 16) {
                std::memset(padded[i], 0, 16);
                bytes = static_cast<uchar*>(std::memcpy(padded[i], bytes, width));
            }
            square[i] = v_load(bytes);
        }
        transposeSixteen(square);
        for (int i = 0; i < width; ++i) {
            uchar* const plane = planes + (col + i) * PLANES_IN_BYTE * PANEL_ROWS;
            if constexpr (cpu::SHUFFLES_BYTES) {
                const v_uint8x16 high =
                    v_reinterpret_as_u8(v_shr<4>(v_reinterpret_as_u16(square[i])));
                v_store(plane, v_and(square[i], v_setall_u8(15)));
                v_store(plane + PANEL_ROWS, v_and(high, v_setall_u8(15)));
            } else {
                v_store(plane, square[i]);
            }
        }
    }
}

/// A block of rows, as panels.
template <int Norm>
class Panels {
public:
    using Keys = short[MOST_PANEL_ROWS + KEY_GROUP];

    explicit Panels(Size size)
        : cols_(size.width),
          panels_(std::clamp(MOST_PANEL_BYTES / panelBytes(), 1,
                             divUp(std::min(size.height, MOST_PANEL_ROWS), PANEL_ROWS)),
                  panelBytes(), CV_8UC1)
    {
        std::array<uchar, LANES<uchar>> halves{};
        for (int i = 0; i < LANES<uchar>; ++i)
            halves[i] = static_cast<uchar>(i % 16);
        for (uchar half = 0; half < 16; ++half)
            tables_[half] = countDiffering<Norm>(vx_setall_u8(half), vx_load(halves.data()));
    }

    int capacity() const { return panels_.rows * PANEL_ROWS; }

    void assign(const Mat& rows, Range block)
    {
        count_ = divUp(block.size(), PANEL_ROWS);
        for (int row = 0; row < count_ * PANEL_ROWS; row += 16)
            splitSixteenRows(rows, block.start + std::min(row, block.size() - 1),
                             panels_.ptr(row / PANEL_ROWS) + row % PANEL_ROWS);
    }

    /// Writes each query's keys, for whole panels and whole sets of TOGETHER queries.
    void measure(const uchar* const* queries, int count, Keys* keys) const
    {
        for (int panel = 0; panel < count_; ++panel)
            for (int col = 0; col < cols_; col += BitScale::BYTES_AT_A_TIME) {
                const Range cols(col, std::min(col + BitScale::BYTES_AT_A_TIME, cols_));
                for (int n = 0; n < count; n += TOGETHER)
                    addToKeys({queries[n], queries[n + 1]}, panel, cols, keys + n);
            }
    }

private:
    using Queries = std::array<const uchar*, TOGETHER>;
    using Sums = v_uint8[TOGETHER][PLANE_VECTORS];

    int panelBytes() const { return cols_ * PLANES_IN_BYTE * PANEL_ROWS; }

    void addPlane(const Queries& queries, int col, int half, const uchar* plane, Sums& sums) const
    {
        OCLFEAT_UNROLL
        for (int i = 0; i < PLANE_VECTORS; ++i) {
            const v_uint8 rows = cpu::loadOnce(plane + i * LANES<uchar>);
            OCLFEAT_UNROLL
            for (int n = 0; n < TOGETHER; ++n) {
                const uchar byte = queries[n][col];
                if constexpr (cpu::SHUFFLES_BYTES)
                    sums[n][i] =
                        v_add(sums[n][i], cpu::pickInBlocks(tables_[byte >> 4 * half & 15], rows));
                else
                    sums[n][i] = v_add(sums[n][i], countDiffering<Norm>(vx_setall_u8(byte), rows));
            }
        }
    }

    OCLFEAT_FLATTEN void addToKeys(const Queries& queries, int panel, Range cols, Keys* keys) const
    {
        Sums sums;
        OCLFEAT_UNROLL
        for (int i = 0; i < TOGETHER * PLANE_VECTORS; ++i)
            sums[i / PLANE_VECTORS][i % PLANE_VECTORS] = vx_setzero_u8();
        const uchar* plane = panels_.ptr(panel) + cols.start * PLANES_IN_BYTE * PANEL_ROWS;
        for (int col = cols.start; col < cols.end; ++col) {
            OCLFEAT_UNROLL
            for (int half = 0; half < PLANES_IN_BYTE; ++half, plane += PANEL_ROWS)
                addPlane(queries, col, half, plane, sums);
        }
        OCLFEAT_UNROLL
        for (int i = 0; i < TOGETHER * PLANE_VECTORS; ++i) {
            short* const to =
                keys[i / PLANE_VECTORS] + panel * PANEL_ROWS + i % PLANE_VECTORS * LANES<uchar>;
            v_uint16 wide[2];
            v_expand(sums[i / PLANE_VECTORS][i % PLANE_VECTORS], wide[0], wide[1]);
            OCLFEAT_UNROLL
            for (int n = 0; n < 2; ++n) {
                const v_int16 more = v_reinterpret_as_s16(wide[n]);
                short* const at = to + n * LANES<short>;
                v_store(at, cols.start == 0 ? more : v_add(more, vx_load(at)));
            }
        }
    }

    v_uint8 tables_[16]; ///< For each half byte, its distances to all 16.
    int cols_;
    int count_ = 0;
    Mat panels_; ///< One in each row.
};

void offerBlock(const Comparison& comparison, int query, Range block, short* keys, Shortlist& list)
{
    const int count = block.size();
    if (comparison.mask.data) {
        uchar room[MOST_PANEL_ROWS];
        const uchar* const allowed = comparison.allowed(query, block, room);
        int i = 0;
        for (; i + LANES<short> <= count; i += LANES<short>) {
            const v_int16 mask = v_reinterpret_as_s16(vx_load_expand(allowed + i));
            v_store(keys + i, v_select(v_gt(mask, vx_setzero_s16()), vx_load(keys + i),
                                       broadcast(NO_KEY<short>)));
        }
        for (; i < count; ++i)
            keys[i] = allowed[i] != 0 ? keys[i] : NO_KEY<short>;
    }
    offerPromising(keys, count, BitScale(), list, [&](int i) {
        const int row = block.start + i;
        const int distance =
            keys[i] < UCHAR_MAX
                ? keys[i]
                : hal::normHamming(comparison.query(query), comparison.rows.ptr(row),
                                   comparison.rows.cols, comparison.norm == NORM_HAMMING ? 1 : 2);
        list.offer(static_cast<float>(distance), comparison.firstRow + row);
    });
}

template <int Norm>
void searchPanels(const Comparison& comparison, Range queries, Shortlist* lists)
{
    Panels<Norm> panels(comparison.rows.size());
    alignas(CV_SIMD_WIDTH) typename Panels<Norm>::Keys keys[IN_TURN];
    for (Range block; comparison.advance(block, panels.capacity());) {
        panels.assign(comparison.rows, block);
        for (int first = queries.start, count = 0; first < queries.end; first += count) {
            count = std::min(IN_TURN, queries.end - first);
            std::array<const uchar*, IN_TURN> some{};
            for (int n = 0; n < IN_TURN; ++n)
                some[n] = comparison.query(first + std::min(n, count - 1));
            panels.measure(some.data(), count, keys);
            for (int n = 0; n < count; ++n)
                offerBlock(comparison, first + n, block, keys[n], lists[first + n]);
        }
    }
}

void comparePlanes(const Comparison& comparison, Range queries, Shortlist* lists)
{
    if (comparison.norm == NORM_HAMMING)
        searchPanels<NORM_HAMMING>(comparison, queries, lists);
    else
        searchPanels<NORM_HAMMING2>(comparison, queries, lists);
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(comparePlanes, AVX512);

#if OCLFEAT_SIMD_LEVEL == 0
void searchByPlanes(const Comparison& comparison, Range queries, Shortlist* lists)
{
    OCLFEAT_SIMD_CALL(comparePlanes, comparison, queries, lists);
}
#endif

} // namespace cv::oclfeat::matching
