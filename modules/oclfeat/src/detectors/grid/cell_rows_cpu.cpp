// SPDX-License-Identifier: Apache-2.0
// Where FAST scores alone decide, one search of a row of cells settles what those cells keep. Each
// raises its threshold as it fills. With quotas, the rows that have ended tell what the level is
// likely to keep. A row looks only for that, and is searched again if it was too little.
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

/// A level keeps corners from so many rounds, with scores from `least` up.
struct Demand {
    int rounds;
    int least;
};

/// Counts what some rows of cells have kept.
struct Tally {
    void add(const std::vector<Kept>& kept)
    {
        ++rows;
        for (const Kept& corner : kept) {
            ++inRounds[corner.round];
            firstScores[static_cast<int>(responseOf(corner.key))] += corner.round == 0 ? 1 : 0;
        }
    }

    /// Narrows the demand to what `share` of these corners meet. More corners never widen it.
    Demand narrowed(Demand demand, int share) const
    {
        for (int score = UCHAR_MAX, taken = 0; score > demand.least; --score) {
            taken += firstScores[score];
            if (taken >= share)
                demand.least = score;
        }
        for (int round = 0, taken = 0; round < demand.rounds; ++round) {
            taken += inRounds[round];
            if (taken >= share)
                demand.rounds = round + 1;
        }
        return demand;
    }

    int rows = 0;
    std::array<int, MOST_IN_CELL> inRounds{};
    std::array<int, UCHAR_MAX + 1> firstScores{};
};

/// The search of one level. Threads may search its rows of cells at the same time.
class RowsOfLevel {
public:
    /// Returns the number of rows.
    int prepare(const GridLayout& layout, int index, const Mat& pixels, const Mat& mask, int share)
    {
        layout_ = &layout;
        level_ = &layout.levels[index];
        pixels_ = &pixels;
        mask_ = &mask;
        share_ = share;
        widest_ = {std::min(layout.params.perCell, share), layout.leastThreshold()};
        if (share == 0 || layout.params.margin > (std::min(pixels.cols, pixels.rows) - 1) / 2)
            return 0;
        const int count = level_->rows.cellCount;
        rows_.resize(count);
        stride_ = cvRound(count * GOLDEN_SECTION);
        while (std::gcd(stride_, count) > 1)
            ++stride_;
        return count;
    }

    /// The turns are scattered over the level, so that the first few are a fair sample of it.
    void search(int turn)
    {
        const auto row = static_cast<int>((turn + int64{1}) * stride_ % rows_.size());
        if (!layout_->hasQuotas())
            return searchRow(row, widest_);
        Demand guess = widest_;
        const double forEachCell = SURPLUS * share_ / level_->cols.cellCount / rows_.size();
        guess.rounds = cvCeil(std::min<double>(forEachCell, widest_.rounds));
        ended_.read([&](const Tally& tally) {
            const double part = std::min(SURPLUS * tally.rows / rows_.size(), 1.0);
            guess = tally.narrowed(widest_, cvCeil(part * share_));
        });
        searchRow(row, guess);
        ended_.update({}, [&](Tally& tally) { tally.add(rows_[row].kept); });
    }

    /// Returns the level's share in order, once all rows have ended.
    std::vector<KeyPoint> choose()
    {
        const Demand enough = demandOfAll();
        for (size_t row = 0; row < rows_.size(); ++row)
            if (const Demand met = rows_[row].met;
                met.rounds < enough.rounds || met.least > enough.least)
                searchRow(static_cast<int>(row), enough);
        const Demand demand = demandOfAll();
        std::vector<GridKey> keys;
        std::vector<GridKey> last;
        for (const Row& row : rows_)
            for (const Kept& corner : row.kept)
                if (corner.round < demand.rounds &&
                    responseOf(corner.key) >= static_cast<float>(demand.least))
                    (corner.round + 1 < demand.rounds ? keys : last).push_back(corner.key);
        const auto end =
            last.begin() + static_cast<ptrdiff_t>(std::min(last.size(), share_ - keys.size()));
        std::nth_element(last.begin(), end, last.end(), std::greater<>());
        keys.insert(keys.end(), last.begin(), end);
        sortDescending(keys);
        std::vector<KeyPoint> keypoints(keys.size());
        std::transform(keys.begin(), keys.end(), keypoints.begin(),
                       [&](GridKey key) { return keypointOf(*layout_, key); });
        return keypoints;
    }

private:
    static constexpr double GOLDEN_SECTION = 0.618;
    static constexpr double SURPLUS = 1.25; ///< A guess aims at so many times the share.

    struct Row {
        std::vector<Kept> kept;
        Demand met{};
    };

    void searchRow(int row, Demand demand)
    {
        const GridDetector::Params& params = layout_->params;
        const int top = row * params.cellSize.height;
        const Range own = Range(top, top + params.cellSize.height) &
                          Range(params.margin, pixels_->rows - params.margin);
        rows_[row].met = demand;
        if (!own.empty())
            rows_[row].kept =
                CellRow(params, *level_, *pixels_, demand.rounds, demand.least).search(own, *mask_);
    }

    Demand demandOfAll() const
    {
        Tally tally;
        for (const Row& row : rows_)
            tally.add(row.kept);
        return tally.narrowed(widest_, share_);
    }

    const GridLayout* layout_ = nullptr;
    const GridLevel* level_ = nullptr;
    const Mat* pixels_ = nullptr;
    const Mat* mask_ = nullptr;
    int share_ = 0;
    int stride_ = 1;
    Demand widest_{};
    std::vector<Row> rows_;
    cpu::Hint<Tally> ended_;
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
        const int share = layout.hasQuotas() ? shareOf(shares, wanted, index) : INT_MAX;
        rows[index] = searches[index].prepare(layout, index, levels[index], mask, share);
        pixels += rows[index] > 0 ? layout.levels[index].size.area() : 0;
    }
    std::vector<std::vector<KeyPoint>> chosen(count);
    cpu::forEachPieceOfGroups(
        rows, cpu::threadsFor(pixels), [&](int index, int turn) { searches[index].search(turn); },
        [&](int index) {
            chosen[index] = searches[index].choose();
            return 0;
        });
    std::vector<KeyPoint> keypoints = mergedByScore(chosen);
    keypoints.resize(std::min<size_t>(keypoints.size(), wanted));
    return keypoints;
}

} // namespace cv::oclfeat::detectors
