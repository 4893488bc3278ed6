// SPDX-License-Identifier: Apache-2.0
// GridDetector on the CPU: every level's candidates, and then the choice among them.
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

std::vector<Candidate> candidates(const GridLayout& layout, const std::vector<Mat>& images,
                                  const Mat& mask, const std::vector<int>& room)
{
    const GridDetector::Params& params = layout.params;
    std::vector<Candidate> found;
    for (size_t index = 0; index < layout.levels.size(); ++index) {
        const GridLevel& level = layout.levels[index];
        const Mat& pixels = images[index];
        const std::vector<Maximum> corners =
            fastOnCpu(pixels, {layout.leastThreshold(), params.arcLength}, params.ties);
        const bool byMeasure = params.response != RESPONSE_FAST;
        const corners::SparseResponse measure(pixels, layout.response,
                                              byMeasure ? corners.size() : 0);
        const auto candidateOf = [&](const Maximum& corner) -> Candidate {
            const auto [x, y] = std::pair(corner.at.x, corner.at.y);
            const int cell =
                level.firstCell + level.rows.cells[y] * level.cols.cellCount + level.cols.cells[x];
            if (std::min({x, y, pixels.cols - 1 - x, pixels.rows - 1 - y}) < params.margin ||
                room[cell] <= 0 ||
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
/// are put to isBlocked(key), which takes longer than ranking them.
template <typename Test>
std::vector<GridKey> applyQuotas(const std::vector<Candidate>& found, const std::vector<int>& room,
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
        for (ptrdiff_t left = room[cell], more = left; left > 0 && key != end; ++key) {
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
    }
    return kept;
}

KeyPoint keypointOf(const GridLayout& layout, GridKey key)
{
    const auto index = static_cast<int>(PIXEL_MASK - (key & PIXEL_MASK));
    auto level = layout.levels.begin();
    while (level + 1 != layout.levels.end() && level[1].firstPixel <= index)
        ++level;
    const int x = (index - level->firstPixel) % level->size.width;
    const int y = (index - level->firstPixel) / level->size.width;
    return {level->cols.positions[x], level->rows.positions[y],
            level->keypointSize(),    -1,
            responseOf(key),          static_cast<int>(level - layout.levels.begin())};
}

} // namespace

std::vector<KeyPoint> gridOnCpu(const GridLayout& layout, const pyramid::HostPyramid& pyramid,
                                const Mat& mask, std::vector<Point2f> tracks)
{
    tracks = layout.inside(std::move(tracks));
    const std::vector<int> room = roomInCells(layout, tracks);
    const lists::PointTree tree(tracks);
    const auto isBlocked = [&](GridKey key) {
        return !tracks.empty() &&
               tree.hasNear(keypointOf(layout, key).pt, layout.params.trackRadius);
    };
    std::vector<GridKey> keys =
        applyQuotas(candidates(layout, pyramid.levels(), mask, room), room, isBlocked);
    sortDescending(keys);

    const int wanted = layout.limit(static_cast<int>(keys.size()));
    lists::Spacer spacer(layout.size, layout.params.minDistance, wanted);
    std::vector<KeyPoint> keypoints;
    keypoints.reserve(wanted);
    for (auto key = keys.begin(); key != keys.end() && static_cast<int>(keypoints.size()) < wanted;
         ++key)
        if (const KeyPoint keypoint = keypointOf(layout, *key); spacer.offer(keypoint.pt))
            keypoints.push_back(keypoint);
    return keypoints;
}

} // namespace cv::oclfeat::detectors
