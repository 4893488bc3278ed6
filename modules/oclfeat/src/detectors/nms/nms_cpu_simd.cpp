// SPDX-License-Identifier: Apache-2.0
#include "detectors/nms/nms.hpp"

#include "cpu/image.hpp"
#include "cpu/native/marks.hpp"
#include "cpu/rows.hpp"
#include "cpu/sparse.hpp"

namespace cv::oclfeat::detectors {
OCLFEAT_SIMD_BEGIN

/// Whether each score of a vector is above 0 and isMaximum.
template <int Rule, typename Score>
auto areMaxima(const Score* above, const Score* row, const Score* below)
{
    const auto centre = vx_load(row);
    const auto beats = [&](const Score* other, bool mayTie) {
        return mayTie ? v_ge(centre, vx_load(other)) : v_gt(centre, vx_load(other));
    };
    const auto beatsAround = [&](const Score* three, const Score* one, bool mayTie) {
        return v_and(v_and(beats(three - 1, mayTie), beats(three, mayTie)),
                     v_and(beats(three + 1, mayTie), beats(one, mayTie)));
    };
    return v_and(v_gt(centre, broadcast(Score{})),
                 v_and(beatsAround(above, row - 1, Rule == TIES_KEEP),
                       beatsAround(below, row + 1, Rule != TIES_DROP)));
}

/// Appends the maxima of row y. The rows have zeros for a block past their end.
template <int Rule, typename Score>
OCLFEAT_FLATTEN void listRow(const Score* above, const Score* row, const Score* below, int count,
                             int y, std::vector<Maximum>& maxima)
{
    static constexpr int block = std::max(32, LANES<uchar>);
    cpu::forEachNonZeroBlock<block>(row, count, [&](int start) {
        uint64 bits = 0;
        for (int at = 0; at < block; at += LANES<uchar>) {
            const auto part = [&](int i) {
                const int x = start + at + i * LANES<Score>;
                return areMaxima<Rule>(above + x, row + x, below + x);
            };
            const auto words = [&](int i) { return v_reinterpret_as_u32(part(i)); };
            if constexpr (sizeof(Score) == 1)
                bits |= cpu::marksOf(part(0)) << at;
            else if constexpr (sizeof(Score) == 2)
                bits |= cpu::marksOf(v_pack_b(part(0), part(1))) << at;
            else
                bits |= cpu::marksOf(v_pack_b(words(0), words(1), words(2), words(3))) << at;
        }
        for (; bits != 0; bits &= bits - 1) {
            const int x = start + cpu::lowestMark(bits);
            maxima.push_back({{x, y}, static_cast<float>(row[x])});
        }
    });
}

template <typename Score>
std::vector<Maximum> listRows(const Mat& scores, Ties ties, Range rows)
{
    const Size size = scores.size();
    cpu::RowRing<Score> ring(3, size.width + 2); // Its first and last columns stay 0.
    std::array lines{ring[0] + 1, ring[1] + 1, ring[2] + 1};
    std::vector<Maximum> maxima;
    for (int y = rows.start - 1; y <= rows.end; ++y) {
        lines = {lines[1], lines[2], lines[0]};
        if (y >= 0 && y < size.height)
            std::copy_n(scores.ptr<Score>(y), size.width, lines[2]);
        else
            std::fill_n(lines[2], size.width, Score{});
        if (y > rows.start)
            withTies(ties, [&](auto rule) {
                listRow<rule>(lines[0], lines[1], lines[2], size.width, y - 1, maxima);
            });
    }
    return maxima;
}

std::vector<Maximum> maximaInBand(const Mat& scores, Ties ties, Range rows)
{
    std::vector<Maximum> maxima;
    cpu::withDepth<uchar, ushort, int, float>(scores.depth(), [&](auto score) {
        maxima = listRows<decltype(score)>(scores, ties, rows);
    });
    return maxima;
}

OCLFEAT_SIMD_END
OCLFEAT_SIMD_EXPORT(maximaInBand, AVX2);

#if OCLFEAT_SIMD_LEVEL == 0
namespace {

template <typename Score>
bool survives(const Mat& scores, Point at, Ties ties)
{
    Score around[3][3] = {};
    for (int y = std::max(at.y - 1, 0); y <= std::min(at.y + 1, scores.rows - 1); ++y)
        for (int x = std::max(at.x - 1, 0); x <= std::min(at.x + 1, scores.cols - 1); ++x)
            around[y - at.y + 1][x - at.x + 1] = scores.ptr<Score>(y)[x];
    bool result = false;
    withTies(ties, [&](auto rule) {
        result = isMaximum<rule>(&around[0][1], &around[1][1], &around[2][1]);
    });
    return result;
}

} // namespace

std::vector<Maximum> maximaOnCpu(const Mat& scores, Ties ties)
{
    const cpu::Bands bands(scores.size(), 2);
    std::vector<std::vector<Maximum>> parts(bands.count());
    bands.run([&](int band, Range rows) {
        parts[band] = OCLFEAT_SIMD_CALL(maximaInBand, scores, ties, rows);
    });
    std::vector<Maximum> maxima = std::move(parts.front());
    for (size_t band = 1; band < parts.size(); ++band)
        maxima.insert(maxima.end(), parts[band].begin(), parts[band].end());
    return maxima;
}

std::vector<Point> suppressOnCpu(const Mat& scores, const Input* candidates, Ties ties)
{
    std::vector<Point> survivors;
    if (!candidates) {
        for (const Maximum& maximum : maximaOnCpu(scores, ties))
            survivors.push_back(maximum.at);
        return survivors;
    }
    cpu::withDepth<uchar, ushort, int, float>(scores.depth(), [&](auto score) {
        for (const Point& at : checkedCandidates(*candidates, scores.size()))
            if (survives<decltype(score)>(scores, at, ties))
                survivors.push_back(at);
    });
    return survivors;
}
#endif

} // namespace cv::oclfeat::detectors
