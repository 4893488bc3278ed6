// SPDX-License-Identifier: Apache-2.0
#include "detectors/grid/layout.hpp"

#include "detectors/checks.hpp"

namespace cv::oclfeat::detectors {
namespace {

constexpr double HARRIS_K = 0.04;

int cellAt(double position, int cellSide, int cellCount)
{
    return std::min(static_cast<int>(position / cellSide), cellCount - 1);
}

GridAxis axisOf(int length, double scale, int cellSide, int cellCount, bool ownGrid)
{
    GridAxis axis{scale, cellSide, cellCount, std::vector<float>(length), std::vector<int>(length)};
    for (int i = 0; i < length; ++i) {
        axis.positions[i] = static_cast<float>(i * scale);
        axis.cells[i] =
            cellAt(ownGrid ? static_cast<float>(i) : axis.positions[i], cellSide, cellCount);
    }
    return axis;
}

/// Divides an axis into the fewest cells of at most `mostPixels` each, all of about the same size.
GridAxis tiledAxis(int length, double scale, int margin, int mostPixels)
{
    const int inner = std::max(length - 2 * margin, 0);
    const int count = divUp(inner, mostPixels);
    GridAxis axis =
        axisOf(length, scale, std::max(divUp(inner, std::max(count, 1)), 1), count, true);
    for (int i = 0; i < length; ++i)
        axis.cells[i] = std::min(std::max(i - margin, 0) / axis.cellSide, count);
    return axis;
}

} // namespace

GridLayout::GridLayout(pyramid::Layout resized, int margin)
    : size(resized.levels.front().size), pyramid(std::move(resized)), response()
{
    params.gridPerLevel = true;
    params.ties = TIES_DROP;
    params.margin = margin;
    const Size tile(34, 54); // With its ring of pixels, this is a whole number of strips.
    for (const auto& [levelSize, scale] : pyramid.levels) {
        levels.push_back({levelSize, 0, cells,
                          tiledAxis(levelSize.width, scale, margin, tile.width),
                          tiledAxis(levelSize.height, scale, margin, tile.height)});
        cells += levels.back().cols.cellCount * levels.back().rows.cellCount;
    }
}

GridLayout::GridLayout(const GridDetector::Params& parameters, Size imageSize, int type)
    : params(parameters), size(imageSize),
      pyramid(size, type, params.levels, params.scaleFactor, FAST_DIAMETER),
      response(corners::checkedResponse(
          GRID_DETECTOR, type,
          params.response == RESPONSE_HARRIS ? corners::MEASURE_HARRIS : corners::MEASURE_MIN_EIGEN,
          params.blockSize, 3, HARRIS_K))
{
    const auto cellsAlong = [](int length, int side) { return (length - 1) / side + 1; };
    int pixels = 0;
    for (const auto& [levelSize, scale] : pyramid.levels) {
        const Size tiled = params.gridPerLevel ? levelSize : size;
        const Size grid(cellsAlong(tiled.width, params.cellSize.width),
                        cellsAlong(tiled.height, params.cellSize.height));
        const int firstCell = params.gridPerLevel ? cells : 0;
        checkPixelCount(GRID_DETECTOR, int64{pixels} + levelSize.area());
        OCLFEAT_REQUIRE(GRID_DETECTOR, grid.area() <= MAX_CELLS - firstCell,
                        "cellSize %dx%d makes more than %d cells; use larger cells",
                        params.cellSize.width, params.cellSize.height, MAX_CELLS);
        levels.push_back(
            {levelSize, pixels, firstCell,
             axisOf(levelSize.width, scale, params.cellSize.width, grid.width, params.gridPerLevel),
             axisOf(levelSize.height, scale, params.cellSize.height, grid.height,
                    params.gridPerLevel)});
        pixels += levelSize.area();
        cells = firstCell + grid.area();
    }
}

void GridLayout::openCells()
{
    params.threshold = leastThreshold();
    params.perCell = INT_MAX / cells;
    isThrifty = byRounds = !hasQuotas(); // Level quotas do their own ranking by rounds.
}

std::vector<Point2f> GridLayout::inside(std::vector<Point2f> points) const
{
    const Rect2f image({}, Size2f(size));
    points.erase(std::remove_if(points.begin(), points.end(),
                                [&](Point2f point) { return !image.contains(point); }),
                 points.end());
    return points;
}

} // namespace cv::oclfeat::detectors
