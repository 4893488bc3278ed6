// SPDX-License-Identifier: Apache-2.0
// The levels and cells of a GridDetector frame. Both paths use this layout, so they agree.
#pragma once

#include "corners/response.hpp"
#include "lists/spacing.hpp"
#include "pyramid/layout.hpp"
#include "shared/shares.h"

#include <opencv2/oclfeat/detectors.hpp>

#include <vector>

namespace cv::oclfeat::detectors {

constexpr const char* GRID_DETECTOR = "GridDetector";
constexpr int FAST_DIAMETER = 7;

/// One axis of a level: its columns or its rows.
struct GridAxis {
    /// Returns the cell that a tracked point occupies, which may be past the last cell.
    double cellOfTrack(float position) const { return std::floor(position / scale / cellSide); }

    double scale;
    int cellSide;
    int cellCount;
    std::vector<float> positions; ///< Each pixel's position in the image.
    std::vector<int> cells;       ///< Each pixel's cell.
};

struct GridLevel {
    Size size;
    int firstPixel = 0; ///< The index of its first pixel, counted through all levels.
    int firstCell = 0;  ///< The index of its first cell; 0 on every level of a shared grid.
    GridAxis cols;
    GridAxis rows;

    int cellAt(Point pixel) const
    {
        return firstCell + rows.cells[pixel.y] * cols.cellCount + cols.cells[pixel.x];
    }

    float keypointSize() const { return static_cast<float>(FAST_DIAMETER * cols.scale); }
};

struct GridLayout {
    /// Throws if the frame has too many pixels or cells.
    GridLayout(const GridDetector::Params& parameters, Size imageSize, int type);

    /// For a detector that has no cells of its own, such as ORB. The cells then only tile each
    /// level inside the margin, one atlas each. Level 0 must have a pixel inside the margin.
    GridLayout(pyramid::Layout resized, int margin);

    /// Lifts the limit per cell, so that each cell offers every candidate from leastThreshold() up.
    void openCells();

    /// Returns the points that lie in the image. Other tracked points are ignored.
    std::vector<Point2f> inside(std::vector<Point2f> points) const;

    /// Returns the threshold for a cell that has no candidate at the main one.
    int leastThreshold() const
    {
        return params.fallbackThreshold > 0 ? params.fallbackThreshold : params.threshold;
    }

    /// Returns how many levels, from the first, have a grid of their own.
    int gridCount() const { return params.gridPerLevel ? static_cast<int>(levels.size()) : 1; }

    /// Returns `count`, capped at maxFeatures if that is set.
    int limit(int count) const
    {
        return params.maxFeatures > 0 ? std::min(params.maxFeatures, count) : count;
    }

    bool hasQuotas() const { return params.levelQuotas && params.maxFeatures > 0; }

    /// Returns the levels' shares. The scale factor is rounded to a float, as in ORB::create.
    shared::Shares shares() const
    {
        return shared::sharesFor(params.levels,
                                 static_cast<float>(std::min<double>(params.scaleFactor, FLT_MAX)));
    }

    GridDetector::Params params;
    Size size;
    pyramid::Layout pyramid;
    corners::ResponseSpec response;
    std::vector<GridLevel> levels; ///< Empty if the image is too small to hold a corner.
    int cells = 0;
    /// Whether corners rank by round, then by response, then by cell. A corner's *round* is the
    /// number of tracked points and better corners in its cell.
    bool byRounds = false;
    /// With byRounds, the device's lists have room for a third of the corners that can exist, which
    /// is more than any but a noisy image has. A result whose header has `needed` set lacks some.
    bool isThrifty = false;
};

} // namespace cv::oclfeat::detectors
