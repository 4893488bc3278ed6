// SPDX-License-Identifier: Apache-2.0
// GridDetector on the CPU: every level's candidates, and then the choice among them. A corner's
// score and suppression do not depend on the threshold, so the search starts at a high one, where
// it is quick, and goes lower only in the cells that still have room.
#include "detectors/checks.hpp"
#include "detectors/grid/candidates_cpu.hpp"
#include "detectors/grid/grid.hpp"
#include "lists/point_tree.hpp"

#include <functional>
#include <numeric>
#include <utility>

namespace cv::oclfeat::detectors {
namespace {

int countOpen(const std::vector<int>& room)
{
    return std::accumulate(room.begin(), room.end(), 0,
                           [](int sum, int left) { return sum + (left > 0 ? 1 : 0); });
}

std::vector<int> roomInCells(const GridLayout& layout, const std::vector<Point2f>& tracks)
{
    std::vector<int> room(layout.cells, layout.params.perCell);
    for (int grid = 0; grid < layout.gridCount(); ++grid) {
        const GridLevel& level = layout.levels[grid];
        for (const Point2f& track : tracks) {
            const auto col = static_cast<int>(level.cols.cellOfTrack(track.x));
            const auto row = static_cast<int>(level.rows.cellOfTrack(track.y));
            if (col < level.cols.cellCount && row < level.rows.cellCount)
                --room[level.firstCell + row * level.cols.cellCount + col];
        }
    }
    return room;
}

/// Moves at least `count` of the greatest keys to the front, in order, and returns their end.
template <typename Iterator>
Iterator sortGreatest(Iterator begin, Iterator end, ptrdiff_t count)
{
    if (end - begin > 2 * count) {
        std::partial_sort(begin, begin + count, end, std::greater<>());
        return begin + count;
    }
    std::sort(begin, end, std::greater<>());
    return end;
}

/// The keys that the cells keep, without the bit STRONG. Only those that would otherwise be kept
/// are put to isBlocked(key), which takes longer than ranking them. Takes them off `room`.
template <typename Test>
std::vector<GridKey> applyQuotas(const std::vector<Candidate>& found, std::vector<int>& room,
                                 const Test& isBlocked)
{
    // A counting sort by cell, which leaves each cell's start here.
    std::vector<ptrdiff_t> starts(room.size() + 1);
    for (const Candidate& candidate : found)
        ++starts[candidate.cell];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<GridKey> byCell(found.size());
    for (const Candidate& candidate : found)
        byCell[--starts[candidate.cell]] = candidate.key;

    std::vector<GridKey> kept;
    for (size_t cell = 0; cell < room.size(); ++cell) {
        auto key = byCell.begin() + starts[cell];
        const auto end = byCell.begin() + starts[cell + 1];
        auto sorted = key;
        GridKey least = 0;
        int left = room[cell];
        for (ptrdiff_t more = left; left > 0 && key != end; ++key) {
            if (key == sorted)
                sorted = sortGreatest(key, end, std::exchange(more, 4 * more));
            if (*key < least)
                break;
            if (isBlocked(*key))
                continue;
            least = *key & STRONG;
            kept.push_back(*key & ~STRONG);
            --left;
        }
        room[cell] = left;
    }
    return kept;
}

/// Sorts keys that come by cell, and best first in each, as GridLayout::byRounds says.
void sortByRounds(const GridLayout& layout, std::vector<int> room, std::vector<GridKey>& keys)
{
    std::vector<std::pair<uint64, GridKey>> ranked;
    ranked.reserve(keys.size());
    for (const GridKey key : keys) {
        const auto [level, pixel] = placeOf(layout, key);
        const auto left = static_cast<uint64>(room[layout.levels[level].cellAt(pixel)]--);
        ranked.emplace_back(left << 32U | key >> 31U, key);
    }
    std::stable_sort(ranked.begin(), ranked.end(),
                     [](const auto& a, const auto& b) { return a.first > b.first; });
    for (size_t i = 0; i < keys.size(); ++i)
        keys[i] = ranked[i].second;
}

/// Keeps each level's share of the keys, and sorts those. A corner's round is the number of better
/// ones in its cell and level, which must come before it.
void shareOut(const GridLayout& layout, int total, std::vector<GridKey>& keys)
{
    struct Entry {
        int round; ///< At first, the cell.
        GridKey key;
    };
    std::vector<std::vector<Entry>> byLevel(layout.levels.size());
    for (const GridKey key : keys) {
        const auto [level, pixel] = placeOf(layout, key);
        byLevel[level].push_back({layout.levels[level].cellAt(pixel), key});
    }
    keys.clear();
    std::vector<int> inCells(layout.cells);
    for (size_t level = 0; level < byLevel.size(); ++level) {
        std::vector<Entry>& own = byLevel[level];
        if (!layout.params.gridPerLevel)
            std::fill(inCells.begin(), inCells.end(), 0);
        for (Entry& entry : own)
            entry.round = inCells[entry.round]++;
        const auto end =
            own.begin() + std::min(shareOf(layout.shares(), total, static_cast<int>(level)),
                                   static_cast<int>(own.size()));
        std::nth_element(own.begin(), end, own.end(), [](const Entry& a, const Entry& b) {
            return std::tie(a.round, b.key) < std::tie(b.round, a.key);
        });
        std::transform(own.begin(), end, std::back_inserter(keys),
                       [](const Entry& entry) { return entry.key; });
    }
    sortDescending(keys);
}

/// The thresholds to search at, from the highest. The choice affects only the time, provided
/// that a search below the main threshold is the first or follows one at it.
std::vector<int> thresholdsToTry(const GridLayout& layout, const std::vector<int>& room, int wanted)
{
    const GridDetector::Params& params = layout.params;
    const int least = layout.leastThreshold();
    if (params.response != RESPONSE_FAST || layout.byRounds)
        return {least}; // The scores do not give the ranking.
    // In photographs, it takes more than this step to halve the cells that have a corner.
    const double white = fullScale(layout.pyramid.type);
    const double step = std::min(params.threshold / 2.0, white / 25);
    const double cellsForEach = static_cast<double>(countOpen(room)) / wanted;
    const double halvings = std::log2(std::max(cellsForEach, 1.0));
    const auto high = static_cast<int>(std::min(params.threshold + step * halvings, white));
    // A search at a higher threshold must be far quicker than the one that it may save.
    std::vector<int> thresholds;
    if (high > 2 * least && 2 * high > 3 * params.threshold)
        thresholds = {high, params.threshold};
    else if (params.threshold > 2 * least)
        thresholds = {params.threshold};
    if (thresholds.empty() || least < params.threshold)
        thresholds.push_back(least);
    return thresholds;
}

} // namespace

std::vector<KeyPoint> gridOnCpu(const GridLayout& layout, const std::vector<Mat>& levels,
                                const Mat& mask, std::vector<Point2f> tracks, int shortfall)
{
    const GridDetector::Params& params = layout.params;
    tracks = layout.inside(std::move(tracks));
    const int wanted = shortfall > 0 ? shortfall : layout.limit(INT_MAX);
    if (tracks.empty() && suitsCellRows(layout, wanted))
        return gridByCellRows(layout, levels, mask, wanted);

    const std::vector<int> roomAtFirst = roomInCells(layout, tracks);
    const lists::PointTree tree(tracks);
    const auto isBlocked = [&](GridKey key) {
        return !tracks.empty() && tree.hasNear(keypointOf(layout, key).pt, params.trackRadius);
    };
    const int most = layout.hasQuotas() ? INT_MAX : wanted;
    lists::Spacer spacer(layout.size, params.minDistance, most);

    std::vector<GridKey> keys;
    std::vector<int> room = roomAtFirst;
    const auto isFull = [&] { return static_cast<int>(keys.size()) == most; };
    Range scores(INT_MAX, INT_MAX);
    for (const int threshold : thresholdsToTry(layout, room, most)) {
        scores = {threshold, scores.start};
        if (scores.end == params.threshold) // The fallback is for cells that have kept nothing.
            for (size_t cell = 0; cell < room.size(); ++cell)
                room[cell] = room[cell] == roomAtFirst[cell] ? room[cell] : 0;
        std::vector<GridKey> kept =
            applyQuotas(candidatesOf(layout, levels, mask, room, scores), room, isBlocked);
        if (layout.byRounds)
            sortByRounds(layout, roomAtFirst, kept);
        else if (!layout.hasQuotas() || params.minDistance > 0)
            sortDescending(kept);
        for (auto key = kept.begin(); key != kept.end() && !isFull(); ++key)
            if (params.minDistance == 0 || spacer.offer(keypointOf(layout, *key).pt))
                keys.push_back(*key);
        if (isFull())
            break;
    }
    if (layout.hasQuotas())
        shareOut(layout, wanted, keys);
    std::vector<KeyPoint> keypoints(std::min<size_t>(keys.size(), wanted));
    for (size_t i = 0; i < keypoints.size(); ++i)
        keypoints[i] = keypointOf(layout, keys[i]);
    return keypoints;
}

} // namespace cv::oclfeat::detectors
