// SPDX-License-Identifier: Apache-2.0
#include "detectors/grid/layout.hpp"

#include "detectors/checks.hpp"
#include "pyramid/reduce.hpp"

#include <cstring>
#include <tuple>
#include <utility>

namespace cv::oclfeat::detectors {
namespace {

constexpr int FAST_DIAMETER = 7;
constexpr double HARRIS_K = 0.04;
constexpr GridKey STRONG = GridKey{1} << 63U;
constexpr uint32_t PIXEL_MASK = 0x7fffffffU;
constexpr uint32_t SIGN = 0x80000000U;

float responseOf(GridKey key)
{
    const auto ordered = static_cast<uint32_t>(key >> 31U);
    const uint32_t bits = (ordered & SIGN) != 0 ? ordered & ~SIGN : 0U - ordered;
    float response = 0;
    std::memcpy(&response, &bits, sizeof response);
    return response;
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

int cellAt(double position, int cellSide, int cellCount)
{
    return std::min(static_cast<int>(position / cellSide), cellCount - 1);
}

GridAxis axisOf(int length, double scale, int cellSide, int cellCount, bool ownGrid)
{
    GridAxis axis{std::vector<float>(length), std::vector<int>(length), cellCount};
    for (int i = 0; i < length; ++i) {
        axis.positions[i] = static_cast<float>(i * scale);
        axis.cells[i] =
            cellAt(ownGrid ? static_cast<float>(i) : axis.positions[i], cellSide, cellCount);
    }
    return axis;
}

} // namespace

GridLayout::GridLayout(const GridDetector::Params& parameters, Size imageSize, int imageType)
    : params(parameters), size(imageSize),
      type(imageType), fast{params.fallbackThreshold > 0 ? params.fallbackThreshold
                                                         : params.threshold,
                            params.arcLength},
      response(corners::checkedResponse(
          GRID_DETECTOR, type,
          params.response == RESPONSE_HARRIS ? corners::MEASURE_HARRIS : corners::MEASURE_MIN_EIGEN,
          params.blockSize, 3, HARRIS_K))
{
    const auto cellsAlong = [](int length, int side) { return (length - 1) / side + 1; };
    Size levelSize = size;
    for (int index = 0; index < params.levels; ++index) {
        const double scale = std::pow(params.scaleFactor, index);
        if (index > 0)
            levelSize = params.scaleFactor == 2
                            ? pyramid::halved(levelSize)
                            : Size(cvRound(size.width / scale), cvRound(size.height / scale));
        if (std::min(levelSize.width, levelSize.height) < FAST_DIAMETER)
            break;
        const Size tiled = params.gridPerLevel ? levelSize : size;
        const Size grid(cellsAlong(tiled.width, params.cellSize.width),
                        cellsAlong(tiled.height, params.cellSize.height));
        const int firstCell = params.gridPerLevel ? cells : 0;
        checkPixelCount(GRID_DETECTOR, int64{pixels} + levelSize.area());
        OCLFEAT_REQUIRE(GRID_DETECTOR, grid.area() <= MAX_CELLS - firstCell,
                        "cellSize %dx%d makes more than %d cells; use larger cells",
                        params.cellSize.width, params.cellSize.height, MAX_CELLS);
        levels.push_back(
            {levelSize, scale, pixels, firstCell,
             axisOf(levelSize.width, scale, params.cellSize.width, grid.width, params.gridPerLevel),
             axisOf(levelSize.height, scale, params.cellSize.height, grid.height,
                    params.gridPerLevel)});
        pixels += levelSize.area();
        cells = firstCell + grid.area();
    }
}

std::vector<Point2f> GridLayout::usableTracks(std::vector<Point2f> tracked) const
{
    const Rect2f image({}, Size2f(size));
    tracked.erase(std::remove_if(tracked.begin(), tracked.end(),
                                 [&](Point2f point) { return !image.contains(point); }),
                  tracked.end());
    std::sort(tracked.begin(), tracked.end(), [](Point2f a, Point2f b) { return a.y < b.y; });
    return tracked;
}

GridKey GridLayout::keyOf(const GridLevel& level, Point pixel, bool isStrong, float response)
{
    uint32_t bits = 0;
    std::memcpy(&bits, &response, sizeof bits);
    const uint32_t ordered = (bits & SIGN) != 0 ? 0U - bits : bits | SIGN;
    const auto index =
        static_cast<uint32_t>(level.firstPixel + pixel.y * level.size.width + pixel.x);
    return (isStrong ? STRONG : 0) | GridKey{ordered} << 31U | (PIXEL_MASK - index);
}

std::vector<int> GridLayout::roomInCells(const std::vector<Point2f>& tracks) const
{
    std::vector<int> room(cells, params.perCell);
    for (const GridLevel& level : levels) {
        for (const Point2f& track : tracks) {
            const auto col = static_cast<int>(track.x / level.scale / params.cellSize.width);
            const auto row = static_cast<int>(track.y / level.scale / params.cellSize.height);
            if (col < level.cols.cellCount && row < level.rows.cellCount)
                --room[level.firstCell + row * level.cols.cellCount + col];
        }
        if (!params.gridPerLevel)
            break;
    }
    return room;
}

std::vector<KeyPoint> GridLayout::choose(std::vector<GridKey> keys,
                                         const std::vector<Point2f>& tracks) const
{
    sortDescending(keys);
    std::vector<int> room = roomInCells(tracks);
    std::vector<bool> hasStrong(cells);
    ptrdiff_t strongCount = 0;
    std::vector<KeyPoint> keypoints;
    keypoints.reserve(std::min<size_t>(keys.size(), size_t{1} * cells * params.perCell));
    for (const GridKey key : keys) {
        const auto index = static_cast<int>(PIXEL_MASK - (key & PIXEL_MASK));
        auto level = levels.begin();
        while (level + 1 != levels.end() && level[1].firstPixel <= index)
            ++level;
        const int x = (index - level->firstPixel) % level->size.width;
        const int y = (index - level->firstPixel) / level->size.width;
        const int cell =
            level->firstCell + level->rows.cells[y] * level->cols.cellCount + level->cols.cells[x];
        if ((key & STRONG) != 0)
            hasStrong[cell] = true;
        else if (hasStrong[cell])
            continue;
        if (room[cell] <= 0)
            continue;
        --room[cell];
        strongCount += (key & STRONG) != 0 ? 1 : 0;
        keypoints.emplace_back(level->cols.positions[x], level->rows.positions[y],
                               static_cast<float>(FAST_DIAMETER * level->scale), -1.0F,
                               responseOf(key), static_cast<int>(level - levels.begin()));
    }

    // The strong came first, but a weak one can have the higher response.
    std::inplace_merge(keypoints.begin(), keypoints.begin() + strongCount, keypoints.end(),
                       [](const KeyPoint& a, const KeyPoint& b) {
                           return std::tie(b.response, a.octave, a.pt.y, a.pt.x) <
                                  std::tie(a.response, b.octave, b.pt.y, b.pt.x);
                       });
    if (params.maxFeatures > 0 && keypoints.size() > static_cast<size_t>(params.maxFeatures))
        keypoints.resize(params.maxFeatures);
    return keypoints;
}

} // namespace cv::oclfeat::detectors
