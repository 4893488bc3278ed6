// SPDX-License-Identifier: Apache-2.0
// GridDetector on the CPU: every level's candidates, and then the choice among them. A corner's
// score and suppression do not depend on the threshold, so the search starts at a high one, where
// it is quick, and goes lower only in the cells that still have room.
#include "detectors/checks.hpp"
#include "detectors/fast/fast.hpp"
#include "detectors/grid/grid.hpp"
#include "lists/point_tree.hpp"

#include <functional>
#include <numeric>
#include <utility>

namespace cv::oclfeat::detectors {
namespace {

/// A candidate. From the top: whether its FAST score reaches the threshold (1 bit), its response
/// (32), and its pixel among all levels', inverted (31). So the greater key is the better one.
using GridKey = uint64;

constexpr GridKey STRONG = GridKey{1} << 63U;
constexpr uint32_t PIXEL_MASK = 0x7fffffffU;

struct Candidate {
    GridKey key;
    int cell;
};

constexpr int DROPPED = -1; ///< In place of a cell.

GridKey keyOf(const GridLevel& level, Point pixel, bool isStrong, float response)
{
    Cv32suf bits;
    bits.f = response;
    const auto index =
        static_cast<uint32_t>(level.firstPixel + pixel.y * level.size.width + pixel.x);
    return (isStrong ? STRONG : 0) | GridKey{shared::strengthOf(bits.u)} << 31U |
           (PIXEL_MASK - index);
}

float responseOf(GridKey key)
{
    Cv32suf bits;
    bits.u = shared::responseBitsOf(static_cast<uint32_t>(key >> 31U));
    return bits.f;
}

/// A radix sort, several times faster here than std::sort: most bytes are the same in all keys.
void sortDescending(std::vector<GridKey>& keys)
{
    GridKey varying = 0;
    for (const GridKey key : keys)
        varying |= key ^ keys.front();
    std::vector<GridKey> sorted(keys.size());
    for (unsigned shift = 0; shift < 64;) {
        if ((varying >> shift & 1U) == 0) {
            ++shift;
            continue;
        }
        const auto digit = [shift](GridKey key) { return ~(key >> shift) & 0xffU; };
        std::array<unsigned, 256> places{};
        for (const GridKey key : keys)
            ++places[digit(key)];
        unsigned before = 0;
        for (unsigned& place : places)
            before += std::exchange(place, before);
        for (const GridKey key : keys)
            sorted[places[digit(key)]++] = key;
        keys.swap(sorted);
        shift += 8;
    }
}

bool isMasked(Point2f at, const Mat& mask)
{
    return !mask.empty() && mask.at<uchar>(std::min(cvRound(at.y), mask.rows - 1),
                                           std::min(cvRound(at.x), mask.cols - 1)) == 0;
}

int countOpen(const std::vector<int>& room)
{
    return std::accumulate(room.begin(), room.end(), 0,
                           [](int sum, int left) { return sum + (left > 0 ? 1 : 0); });
}

/// Sets the columns that have a cell with room in these rows, and their neighbours, and clears the
/// others. Returns whether there is such a cell. `starts` has each cell's first column, and the
/// end.
bool markOpenColumns(const GridLevel& level, const std::vector<int>& starts, Range rows,
                     const std::vector<int>& room, std::vector<uchar>& columns)
{
    std::fill(columns.begin(), columns.end(), 0);
    bool any = false;
    for (size_t i = 0; i + 1 < starts.size(); ++i) {
        const int last = level.cellAt({starts[i], rows.end - 1});
        int cell = level.cellAt({starts[i], rows.start});
        while (cell < last && room[cell] <= 0)
            cell += level.cols.cellCount;
        if (room[cell] <= 0)
            continue;
        std::fill(columns.begin() + std::max(starts[i] - 1, 0),
                  columns.begin() + std::min(starts[i + 1] + 1, level.size.width), 1);
        any = true;
    }
    return any;
}

/// The end of the cell that this pixel lies in. One past the axis counts as the last.
int endOfCell(const GridAxis& axis, int pixel)
{
    const std::vector<int>& cells = axis.cells;
    const auto from = cells.begin() + std::min<size_t>(pixel, cells.size() - 1);
    const auto end = std::find_if(from, cells.end(), [&](int cell) { return cell != *from; });
    return static_cast<int>(end - cells.begin());
}

/// The corners of the cells that have room. What it returns for other cells means nothing.
std::vector<Maximum> cornersInOpenCells(const GridLevel& level, const Mat& pixels, FastRule rule,
                                        int ties, const std::vector<int>& room)
{
    constexpr int leastRows = 24; // Of a strip, which scores two more.
    std::vector<int> starts{0};
    while (starts.back() < pixels.cols)
        starts.push_back(endOfCell(level.cols, starts.back()));
    return maximaOfBands(pixels.size(), [&](Range band) {
        std::vector<Maximum> corners;
        std::vector<uchar> columns(pixels.cols);
        for (Range strip(0, band.start); strip.end < band.end;) {
            strip = {strip.end,
                     std::min(endOfCell(level.rows, strip.end + leastRows - 1), band.end)};
            if (markOpenColumns(level, starts, strip, room, columns))
                appendFastCorners(pixels, rule, ties, strip, columns.data(), corners);
        }
        return corners;
    });
}

/// The candidates whose FAST score lies in this range.
std::vector<Candidate> candidates(const GridLayout& layout, const std::vector<Mat>& images,
                                  const Mat& mask, const std::vector<int>& room, Range scores)
{
    const GridDetector::Params& params = layout.params;
    const FastRule rule{scores.start, params.arcLength};
    const bool isAllOpen = countOpen(room) == layout.cells;
    std::vector<Candidate> found;
    for (size_t index = 0; index < layout.levels.size(); ++index) {
        const GridLevel& level = layout.levels[index];
        const Mat& pixels = images[index];
        const std::vector<Maximum> corners =
            isAllOpen ? fastOnCpu(pixels, rule, params.ties)
                      : cornersInOpenCells(level, pixels, rule, params.ties, room);
        const bool byMeasure = params.response != RESPONSE_FAST;
        const corners::SparseResponse measure(pixels, layout.response,
                                              byMeasure ? corners.size() : 0);
        const auto candidateOf = [&](const Maximum& corner) -> Candidate {
            const auto [x, y] = std::pair(corner.at.x, corner.at.y);
            const int cell = level.cellAt(corner.at);
            if (std::min({x, y, pixels.cols - 1 - x, pixels.rows - 1 - y}) < params.margin ||
                room[cell] <= 0 || corner.score >= static_cast<float>(scores.end) ||
                isMasked({level.cols.positions[x], level.rows.positions[y]}, mask))
                return {0, DROPPED};
            const bool isStrong = corner.score >= static_cast<float>(params.threshold);
            const float response = byMeasure ? measure.at(corner.at) : corner.score;
            return {keyOf(level, corner.at, isStrong, response), cell};
        };
        const size_t first = found.size();
        found.resize(first + corners.size());
        const int cost = byMeasure ? measure.cost() : 8;
        cpu::Bands({cost, static_cast<int>(corners.size())}, 0).run([&](int, Range part) {
            for (int i = part.start; i < part.end; ++i)
                found[first + i] = candidateOf(corners[i]);
        });
    }
    return found;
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

/// The keys that the cells keep, without the bit STRONG. Only those that would otherwise be kept
/// are put to isBlocked(key), which takes longer than ranking them. Takes them off `room`.
template <typename Test>
std::vector<GridKey> applyQuotas(const std::vector<Candidate>& found, std::vector<int>& room,
                                 const Test& isBlocked)
{
    // A counting sort by cell, which leaves each cell's start here. The dropped ones come first.
    std::vector<ptrdiff_t> starts(room.size() + 2);
    for (const Candidate& candidate : found)
        ++starts[candidate.cell - DROPPED];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<GridKey> byCell(found.size());
    for (const Candidate& candidate : found)
        byCell[--starts[candidate.cell - DROPPED]] = candidate.key;

    std::vector<GridKey> kept;
    for (size_t cell = 0; cell < room.size(); ++cell) {
        auto key = byCell.begin() + starts[cell + 1];
        const auto end = byCell.begin() + starts[cell + 2];
        auto sorted = key;
        GridKey least = 0;
        int left = room[cell];
        for (ptrdiff_t more = left; left > 0 && key != end; ++key) {
            if (key == sorted) {
                sorted += std::min(std::exchange(more, 4 * more), end - key);
                std::partial_sort(key, sorted, end, std::greater<>());
            }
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

/// The level and the pixel.
std::pair<int, Point> placeOf(const GridLayout& layout, GridKey key)
{
    const auto index = static_cast<int>(PIXEL_MASK - (key & PIXEL_MASK));
    auto level = layout.levels.begin();
    while (level + 1 != layout.levels.end() && level[1].firstPixel <= index)
        ++level;
    const int own = index - level->firstPixel;
    return {static_cast<int>(level - layout.levels.begin()),
            {own % level->size.width, own / level->size.width}};
}

KeyPoint keypointOf(const GridLayout& layout, GridKey key)
{
    const auto [octave, pixel] = placeOf(layout, key);
    const GridLevel& level = layout.levels[octave];
    return {level.cols.positions[pixel.x],
            level.rows.positions[pixel.y],
            level.keypointSize(),
            -1,
            responseOf(key),
            octave};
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

/// Keeps each level's share of the sorted keys. A corner's round is the number of better ones in
/// its cell and level.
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
    const std::vector<int> roomAtFirst = roomInCells(layout, tracks);
    const lists::PointTree tree(tracks);
    const auto isBlocked = [&](GridKey key) {
        return !tracks.empty() && tree.hasNear(keypointOf(layout, key).pt, params.trackRadius);
    };
    const int wanted = shortfall > 0 ? shortfall : layout.limit(INT_MAX);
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
            applyQuotas(candidates(layout, levels, mask, room, scores), room, isBlocked);
        if (layout.byRounds)
            sortByRounds(layout, roomAtFirst, kept);
        else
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
