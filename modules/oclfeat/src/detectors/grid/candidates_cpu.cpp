// SPDX-License-Identifier: Apache-2.0
// One parallel loop searches strips of all levels, each only in the columns of cells with room.
#include "detectors/grid/candidates_cpu.hpp"

#include "cpu/pieces.hpp"
#include "detectors/fast/fast_cpu.hpp"

namespace cv::oclfeat::detectors {
namespace {

struct Strip {
    int level;
    Range rows;
};

/// Returns the first pixel that lies in a later cell than this one, or the axis's end.
int endOfCell(const GridAxis& axis, int pixel)
{
    const std::vector<int>& cells = axis.cells;
    return static_cast<int>(std::upper_bound(cells.begin() + pixel, cells.end(), cells[pixel]) -
                            cells.begin());
}

/// Returns the first pixel of each cell that has one, and the axis's end.
std::vector<int> startsOf(const GridAxis& axis)
{
    std::vector<int> starts{0};
    while (starts.back() < static_cast<int>(axis.cells.size()))
        starts.push_back(endOfCell(axis, starts.back()));
    return starts;
}

/// Returns the strips within the margin that have a cell with room. They end where cells do.
std::vector<Strip> openStrips(const GridLayout& layout, const std::vector<int>& room)
{
    constexpr int leastRows = 24; // A strip scores two more than it has.
    constexpr int mostRows = 64;
    const int margin = layout.params.margin;
    std::vector<Strip> strips;
    for (int index = 0; index < static_cast<int>(layout.levels.size()); ++index) {
        const GridLevel& level = layout.levels[index];
        if (margin > (level.size.width - 1) / 2)
            continue;
        const int end = level.size.height - margin;
        for (Range rows(0, margin); rows.end < end;) {
            const int last = std::min(rows.end + leastRows, end) - 1;
            rows = {rows.end, std::min({endOfCell(level.rows, last), rows.end + mostRows, end})};
            if (std::any_of(room.begin() + level.cellAt({0, rows.start}),
                            room.begin() + level.cellAt({level.size.width - 1, rows.end - 1}) + 1,
                            [](int left) { return left > 0; }))
                strips.push_back({index, rows});
        }
    }
    return strips;
}

/// Opens the columns that have a cell with room in these rows, and their neighbours, which may
/// suppress.
void openColumns(const GridLevel& level, const std::vector<int>& starts, Range rows,
                 const std::vector<int>& room, int threshold, FastThresholds& thresholds)
{
    for (size_t i = 0; i + 1 < starts.size(); ++i) {
        const int last = level.cellAt({starts[i], rows.end - 1});
        int cell = level.cellAt({starts[i], rows.start});
        while (cell < last && room[cell] <= 0)
            cell += level.cols.cellCount;
        if (room[cell] > 0)
            thresholds.set({starts[i] - 1, starts[i + 1] + 1}, threshold);
    }
}

/// Replaces the FAST scores of one level's candidates with their responses.
void rankByMeasure(const GridLayout& layout, int level, const Mat& pixels, Candidate* candidates,
                   int count)
{
    const corners::SparseResponse measure(pixels, layout.response, count);
    cpu::Bands({measure.cost(), count}, 0).run([&](int, Range part) {
        for (int i = part.start; i < part.end; ++i) {
            GridKey& key = candidates[i].key;
            const Point pixel = placeOf(layout, key).second;
            key = keyOf(layout.levels[level], pixel, key >= STRONG, measure.at(pixel));
        }
    });
}

} // namespace

std::vector<Candidate> candidatesOf(const GridLayout& layout, const std::vector<Mat>& levels,
                                    const Mat& mask, const std::vector<int>& room, Range scores)
{
    const GridDetector::Params& params = layout.params;
    const std::vector<Strip> strips = openStrips(layout, room);
    std::vector<std::vector<int>> starts(layout.levels.size());
    int64 pixels = 0;
    for (const Strip& strip : strips) {
        pixels += int64{strip.rows.size()} * levels[strip.level].cols;
        if (starts[strip.level].empty())
            starts[strip.level] = startsOf(layout.levels[strip.level].cols);
    }

    std::vector<std::vector<Candidate>> parts(strips.size());
    cpu::forEachPiece(static_cast<int>(strips.size()), cpu::threadsFor(pixels), [&](int piece) {
        const Strip& strip = strips[piece];
        const GridLevel& level = layout.levels[strip.level];
        FastThresholds thresholds(levels[strip.level]);
        openColumns(level, starts[strip.level], strip.rows, room, scores.start, thresholds);
        std::vector<Candidate> found;
        const auto take = [&](int y, const FastCorner* corner, const FastCorner* end) {
            for (; corner != end; ++corner) {
                const Point at(corner->x, y);
                const int cell = level.cellAt(at);
                if (room[cell] > 0 && corner->score < scores.end &&
                    isAllowed(level, at, params.margin, mask))
                    found.push_back({keyOf(level, at, corner->score >= params.threshold,
                                           static_cast<float>(corner->score)),
                                     cell});
            }
        };
        scanFast(levels[strip.level], {scores.start, params.arcLength}, params.ties, strip.rows,
                 thresholds, take);
        parts[piece] = std::move(found);
    });

    std::vector<int> inLevels(layout.levels.size());
    for (size_t piece = 0; piece < strips.size(); ++piece)
        inLevels[strips[piece].level] += static_cast<int>(parts[piece].size());
    std::vector<Candidate> found;
    cpu::join(parts, found);
    if (params.response != RESPONSE_FAST) {
        Candidate* next = found.data();
        for (int level = 0; level < static_cast<int>(inLevels.size()); next += inLevels[level++])
            rankByMeasure(layout, level, levels[level], next, inLevels[level]);
    }
    return found;
}

} // namespace cv::oclfeat::detectors
