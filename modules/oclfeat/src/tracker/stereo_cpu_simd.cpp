// SPDX-License-Identifier: Apache-2.0
// The stereo search on the CPU, a vector of disparities at a time. Floats hold its sums exactly.
#include "cpu/loops.hpp"
#include "cpu/patch.hpp"
#include "cpu/simd.hpp"
#include "shared/stereo.h"
#include "tracker/cpu_stages.hpp"

#include <numeric>

namespace cv::oclfeat::tracker {
OCLFEAT_SIMD_BEGIN

using shared::SEARCH_SIDE;

constexpr int VECTORS = 4; ///< Enough sums at once to hide an addition's latency.
constexpr int CHUNK = VECTORS * LANES<float>;
constexpr int CHUNK_COLS = CHUNK + SEARCH_SIDE - 1;

using LeftBlock = cpu::Patch<SEARCH_SIDE, SEARCH_SIDE>;

/// Returns the scores of CHUNK blocks of the right image, side by side from `corner`.
std::array<float, CHUNK> scoresFrom(const LeftBlock& left, int leftSum, const Mat& right,
                                    Point corner)
{
    const cpu::Patch<CHUNK_COLS, SEARCH_SIDE> pixels(right, corner);
    std::array<std::array<float, CHUNK_COLS>, SEARCH_SIDE> rows;
    std::array<int, CHUNK_COLS> sums{}, squares{};
    for (int r = 0; r < SEARCH_SIDE; ++r) {
        std::array<uchar, CHUNK_COLS> row;
        std::copy_n(pixels[r], CHUNK_COLS, row.begin());
        for (int c = 0; c < CHUNK_COLS; ++c) {
            rows[r][c] = row[c];
            sums[c] += row[c];
            squares[c] += row[c] * row[c];
        }
    }
    std::array<v_float32, VECTORS> products;
    products.fill(vx_setzero_f32());
    for (int r = 0; r < SEARCH_SIDE; ++r) {
        for (int c = 0; c < SEARCH_SIDE; ++c) {
            const v_float32 weight = vx_setall_f32(left[r][c]);
            OCLFEAT_UNROLL
            for (int v = 0; v < VECTORS; ++v)
                products[v] =
                    v_muladd(weight, vx_load(&rows[r][c + v * LANES<float>]), products[v]);
        }
    }
    std::array<float, CHUNK> scores;
    for (int v = 0; v < VECTORS; ++v)
        v_store(&scores[v * LANES<float>], products[v]);
    for (int i = 0; i < CHUNK; ++i) {
        int sum = 0;
        int square = 0;
        OCLFEAT_UNROLL
        for (int c = 0; c < SEARCH_SIDE; ++c)
            sum += sums[i + c], square += squares[i + c];
        scores[i] = shared::matchScore(leftSum, sum, static_cast<int>(scores[i]), square);
    }
    return scores;
}

Match searchRow(const Mat& left, Point centre, const Mat& right, Point first, int count)
{
    const Point half(SEARCH_SIDE / 2, SEARCH_SIDE / 2);
    const LeftBlock block(left, centre - half);
    int sum = 0;
    for (int r = 0; r < SEARCH_SIDE; ++r)
        sum = std::accumulate(block[r], block[r] + SEARCH_SIDE, sum);
    Match best{0, -INFINITY};
    for (int done = 0; done < count; done += CHUNK) {
        const auto scores =
            scoresFrom(block, sum, right, first - half - Point(done + CHUNK - 1, 0));
        for (int i = 0; i < std::min(CHUNK, count - done); ++i)
            if (const float score = scores[CHUNK - 1 - i]; score > best.score)
                best = {done + i, score};
    }
    return best;
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(searchRow, AVX2);

#if OCLFEAT_SIMD_LEVEL == 0
Match bestMatch(const Mat& left, Point centre, const Mat& right, Point first, int count)
{
    return OCLFEAT_SIMD_CALL(searchRow, left, centre, right, first, count);
}
#endif

} // namespace cv::oclfeat::tracker
