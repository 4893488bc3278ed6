// SPDX-License-Identifier: Apache-2.0
#include "detectors/nms/nms.hpp"

#include "cpu/sparse.hpp"

#include <opencv2/core/hal/intrin.hpp>

#include <cstring>

namespace cv::oclfeat::detectors {
namespace {

/// Appends the maxima of row y. The rows have zeros for a block past their end.
template <int Rule, typename Score>
void listRow(const Score* above, const Score* row, const Score* below, int count, int y,
             std::vector<Maximum>& maxima)
{
    static constexpr int block = cpu::SPARSE_BLOCK;
    cpu::vectorized([=, &maxima] {
        cpu::forEachBusyBlock(row, count, [&](int first) {
            std::array<uchar, block> marks;
            for (int i = 0, x = first; i < block; ++i, ++x)
                marks[i] = -((row[x] > 0) & isMaximum<Rule>(above + x, row + x, below + x));
            auto bits = static_cast<unsigned>(v_signmask(v_load(marks.data()))) |
                        static_cast<unsigned>(v_signmask(v_load(marks.data() + block / 2))) << 16U;
            for (; bits != 0; bits &= bits - 1) {
                const int x = first + static_cast<int>(trailingZeros32(bits));
                maxima.push_back({{x, y}, static_cast<float>(row[x])});
            }
        });
    });
}

template <typename Score>
std::vector<Maximum> maximaInBand(Size size, int ties, const RowScorer& scoreRow, Range rows)
{
    cpu::RowRing<Score> ring(3, size.width + 2); // Its first and last columns stay 0.
    const auto take = [&](int y) {
        if (y >= 0 && y < size.height)
            scoreRow(y, ring[y] + 1);
        else
            std::fill_n(ring[y] + 1, size.width, Score{});
    };
    take(rows.start - 1);
    take(rows.start);

    std::vector<Maximum> maxima;
    for (int y = rows.start; y < rows.end; ++y) {
        take(y + 1);
        withTies(ties, [&](auto rule) {
            listRow<rule>(ring[y - 1] + 1, ring[y] + 1, ring[y + 1] + 1, size.width, y, maxima);
        });
    }
    return maxima;
}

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

std::vector<Maximum> maximaOnCpu(Size size, int depth, int ties, const RowScorer& scoreRow)
{
    const cpu::Bands bands(size, 2);
    std::vector<std::vector<Maximum>> parts(bands.count());
    bands.run([&](int band, Range rows) {
        withScoreDepth(depth, [&](auto score) {
            parts[band] = maximaInBand<decltype(score)>(size, ties, scoreRow, rows);
        });
    });
    std::vector<Maximum> maxima = std::move(parts.front());
    for (size_t band = 1; band < parts.size(); ++band)
        maxima.insert(maxima.end(), parts[band].begin(), parts[band].end());
    return maxima;
}

std::vector<Maximum> maximaOnCpu(const Mat& scores, int ties)
{
    return maximaOnCpu(scores.size(), scores.depth(), ties, [&](int y, void* row) {
        std::memcpy(row, scores.ptr(y), scores.cols * scores.elemSize());
    });
}

std::vector<Point> suppressOnCpu(const Mat& scores, const Input* candidates, Ties ties)
{
    std::vector<Point> survivors;
    if (!candidates) {
        for (const Maximum& maximum : maximaOnCpu(scores, ties))
            survivors.push_back(maximum.at);
        return survivors;
    }
    withScoreDepth(scores.depth(), [&](auto score) {
        for (const Point& at : checkedCandidates(*candidates, scores.size()))
            if (survives<decltype(score)>(scores, at, ties))
                survivors.push_back(at);
    });
    return survivors;
}

} // namespace cv::oclfeat::detectors
