// SPDX-License-Identifier: Apache-2.0
// Where FAST scores alone decide, one search of a row of cells settles what those cells keep. Each
// raises its threshold as it fills, and a level's quota raises that of its later rows.
#include "cpu/pieces.hpp"
#include "detectors/fast/fast_cpu.hpp"
#include "detectors/grid/candidates_cpu.hpp"

#include <numeric>

namespace cv::oclfeat::detectors {
namespace {

constexpr int MOST_IN_CELL = 32;

/// A corner's round is the number of better ones in its cell.
struct Kept {
    GridKey key;
    int round;
};

/// One row of cells, which take up to `rounds` corners each with scores from `least` up.
class CellRow {
public:
    CellRow(const GridDetector::Params& params, const GridLevel& level, const Mat& pixels,
            int rounds, int least)
        : params_(params), level_(level), pixels_(pixels), rounds_(rounds), thresholds_(pixels),
          floors_(level.cols.cellCount, least), best_(floors_.size() * rounds)
    {
        open({0, pixels.cols}, least);
    }

    std::vector<Kept> search(Range rows, const Mat& mask)
    {
        scanFast(pixels_, {0, params_.arcLength}, params_.ties, rows, thresholds_,
                 [this, &mask](int y, const FastCorner* corner, const FastCorner* end) {
                     for (; corner != end; ++corner)
                         if (corner->score >= floors_[level_.cols.cells[corner->x]] &&
                             isAllowed(level_, {corner->x, y}, params_.margin, mask))
                             take({corner->x, y}, corner->score);
                 });
        std::vector<Kept> kept;
        kept.reserve(best_.size());
        const auto strong = static_cast<float>(params_.threshold);
        for (auto best = best_.begin(); best != best_.end(); best += rounds_) {
            const float least = responseOf(best[0]) >= strong ? strong : 0;
            for (int i = 0; i < rounds_ && best[i] != 0 && responseOf(best[i]) >= least; ++i)
                kept.push_back({best[i], i});
        }
        return kept;
    }

private:
    /// The columns next to the margin may suppress.
    void open(Range columns, int threshold)
    {
        thresholds_.set({std::max(columns.start, params_.margin - 1),
                         std::min(columns.end, pixels_.cols - params_.margin + 1)},
                        threshold);
    }

    void take(Point at, int score)
    {
        const int cell = level_.cols.cells[at.x];
        GridKey key = keyOf(level_, at, false, static_cast<float>(score));
        GridKey* const best = &best_[static_cast<size_t>(cell) * rounds_];
        for (int i = 0; i < rounds_; ++i) {
            const GridKey other = best[i];
            best[i] = std::max(key, other);
            key = std::min(key, other);
        }
        // A later corner loses a tie.
        const GridKey worst = best[rounds_ - 1];
        const int floor = std::max(worst != 0 ? static_cast<int>(responseOf(worst)) + 1 : 0,
                                   score >= params_.threshold ? params_.threshold : 0);
        if (floor <= floors_[cell])
            return;
        floors_[cell] = floor;

        // The columns on either side of a border may suppress in the other cell.
        const int start = cell * level_.cols.cellSide;
        const int end = start + std::min(level_.cols.cellSide, pixels_.cols);
        open({start + 1, end - 1}, floor);
        open({start - 1, start + 1}, std::min(floor, floors_[std::max(cell - 1, 0)]));
        open({end - 1, end + 1},
             std::min(floor, floors_[std::min(cell + 1, level_.cols.cellCount - 1)]));
    }

    const GridDetector::Params& params_;
    const GridLevel& level_;
    const Mat& pixels_;
    int rounds_;
    FastThresholds thresholds_;
    std::vector<int> floors_;   ///< The least score that each cell still takes.
    std::vector<GridKey> best_; ///< Each cell's keys in falling order, followed by zeros.
};

/// Follows what a level's share leaves open to further cells.
class Quota {
public:
    Quota(const GridLayout& layout, int share)
        : share_(share), rounds_(std::min(layout.params.perCell, share)),
          firstRound_(share, layout.leastThreshold())
    {
    }

    /// How many corners of a cell may still be kept, and the least score of one.
    int rounds() const { return rounds_; }
    int least() const { return firstRound_.value(); }

    void add(const std::vector<Kept>& kept)
    {
        for (const Kept& corner : kept) {
            ++inRounds_[corner.round];
            if (corner.round == 0)
                firstRound_.add(static_cast<int>(responseOf(corner.key)));
        }
        int taken = 0;
        for (int round = 0; round < rounds_; ++round) {
            taken += inRounds_[round];
            if (taken >= share_)
                rounds_ = round + 1;
        }
    }

private:
    int share_;
    int rounds_;
    ScoreCutoff firstRound_;
    std::array<int, MOST_IN_CELL> inRounds_{};
};

/// The search of one level. Threads may search its rows of cells at the same time.
struct RowsOfLevel {
    void search(const GridLayout& layout, int index, const Mat& pixels, const Mat& mask, int row)
    {
        const GridDetector::Params& params = layout.params;
        const int top = row * params.cellSize.height;
        const Range own = Range(top, top + params.cellSize.height) &
                          Range(params.margin, pixels.rows - params.margin);
        if (own.empty())
            return;
        const Quota whole(layout, share);
        std::pair open(whole.rounds(), whole.least());
        ended.read([&](const Quota& left) { open = {left.rounds(), left.least()}; });
        std::vector<Kept> kept =
            CellRow(params, layout.levels[index], pixels, open.first, open.second)
                .search(own, mask);
        if (layout.hasQuotas())
            ended.update(whole, [&](Quota& left) { left.add(kept); });
        rows[row] = std::move(kept);
    }

    /// Returns the level's share in order, once all rows have ended.
    std::vector<KeyPoint> choose(const GridLayout& layout)
    {
        std::vector<Kept> kept;
        cpu::join(rows, kept);
        Quota quota(layout, share);
        quota.add(kept);
        std::vector<GridKey> keys;
        std::vector<GridKey> last;
        for (const Kept& corner : kept)
            if (corner.round < quota.rounds() &&
                responseOf(corner.key) >= static_cast<float>(quota.least()))
                (corner.round + 1 < quota.rounds() ? keys : last).push_back(corner.key);
        const auto end =
            last.begin() + static_cast<ptrdiff_t>(std::min(last.size(), share - keys.size()));
        std::nth_element(last.begin(), end, last.end(), std::greater<>());
        keys.insert(keys.end(), last.begin(), end);
        sortDescending(keys);
        std::vector<KeyPoint> keypoints(keys.size());
        std::transform(keys.begin(), keys.end(), keypoints.begin(),
                       [&](GridKey key) { return keypointOf(layout, key); });
        return keypoints;
    }

    int share = 0;
    std::vector<std::vector<Kept>> rows;
    cpu::Hint<Quota> ended;
};

/// Merges the levels' keypoints by a counting sort of their scores.
std::vector<KeyPoint> mergedByScore(const std::vector<std::vector<KeyPoint>>& levels)
{
    const auto rankOf = [](const KeyPoint& one) {
        return UCHAR_MAX - static_cast<int>(one.response);
    };
    std::array<int, UCHAR_MAX + 2> starts{};
    for (const std::vector<KeyPoint>& level : levels)
        for (const KeyPoint& keypoint : level)
            ++starts[rankOf(keypoint) + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<KeyPoint> merged(starts.back());
    for (const std::vector<KeyPoint>& level : levels)
        for (const KeyPoint& keypoint : level)
            merged[starts[rankOf(keypoint)]++] = keypoint;
    return merged;
}

} // namespace

bool suitsCellRows(const GridLayout& layout, int wanted)
{
    constexpr int leastSide = 16; // A row of cells scores two more rows than it has.
    constexpr int mostRows = 128; // Higher cells would leave threads idle.
    const GridDetector::Params& params = layout.params;
    return layout.pyramid.type == CV_8UC1 && params.response == RESPONSE_FAST &&
           layout.gridCount() == static_cast<int>(layout.levels.size()) && !layout.byRounds &&
           (layout.hasQuotas() || wanted == INT_MAX) && params.minDistance == 0 &&
           params.perCell <= MOST_IN_CELL && params.cellSize.height <= mostRows &&
           std::min(params.cellSize.width, params.cellSize.height) >= leastSide;
}

std::vector<KeyPoint> gridByCellRows(const GridLayout& layout, const std::vector<Mat>& levels,
                                     const Mat& mask, int wanted)
{
    const auto count = static_cast<int>(layout.levels.size());
    const shared::Shares shares = layout.shares();
    std::vector<RowsOfLevel> searches(count);
    std::vector<int> rows(count);
    int64 pixels = 0;
    for (int index = 0; index < count; ++index) {
        const GridLevel& level = layout.levels[index];
        RowsOfLevel& search = searches[index];
        search.share = layout.hasQuotas() ? shareOf(shares, wanted, index) : INT_MAX;
        if (search.share == 0 ||
            layout.params.margin > (std::min(level.size.width, level.size.height) - 1) / 2)
            continue;
        search.rows.resize(rows[index] = level.rows.cellCount);
        pixels += level.size.area();
    }
    std::vector<std::vector<KeyPoint>> chosen(count);
    cpu::forEachPieceOfGroups(
        rows, cpu::threadsFor(pixels),
        [&](int index, int row) {
            searches[index].search(layout, index, levels[index], mask, row);
        },
        [&](int index) {
            chosen[index] = searches[index].choose(layout);
            return 0;
        });
    std::vector<KeyPoint> keypoints = mergedByScore(chosen);
    keypoints.resize(std::min<size_t>(keypoints.size(), wanted));
    return keypoints;
}

} // namespace cv::oclfeat::detectors
