// SPDX-License-Identifier: Apache-2.0
// The levels and cells of a GridDetector frame. Both paths work by this layout, so they agree.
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

/// Columns or rows of one level.
struct GridAxis {
    /// The cell that a tracked point occupies, which may lie beyond the last.
    double cellOfTrack(float position) const { return std::floor(position / scale / cellSide); }

    double scale;
    int cellSide;
    int cellCount;
    std::vector<float> positions; ///< Of each pixel, in the image.
    std::vector<int> cells;       ///< Of each pixel.
};

struct GridLevel {
    Size size;
    int firstPixel = 0; ///< Among all levels' pixels.
    int firstCell = 0;  ///< 0 on every level of a shared grid.
    GridAxis cols;
    GridAxis rows;

    int cellAt(Point pixel) const
    {
        return firstCell + rows.cells[pixel.y] * cols.cellCount + cols.cells[pixel.x];
    }

    float keypointSize() const { return static_cast<float>(FAST_DIAMETER * cols.scale); }
};

struct GridLayout {
    /// Refuses a frame beyond the limits.
    GridLayout(const GridDetector::Params& parameters, Size imageSize, int type);

    /// For a detector without cells: these only tile what lies within each level's margin, and
    /// each fills an atlas. Level 0 has such pixels.
    GridLayout(pyramid::Layout resized, int margin);

    /// Lets each cell offer all of its candidates, from the least threshold on.
    void openCells();

    /// The tracked points that count: those in the image.
    std::vector<Point2f> inside(std::vector<Point2f> points) const;

    /// The threshold of a cell that has no candidate at the usual one.
    int leastThreshold() const
    {
        return params.fallbackThreshold > 0 ? params.fallbackThreshold : params.threshold;
    }

    /// How many levels, from the first, have a grid of their own.
    int gridCount() const { return params.gridPerLevel ? static_cast<int>(levels.size()) : 1; }

    /// The most keypoints that come of so many.
    int limit(int count) const
    {
        return params.maxFeatures > 0 ? std::min(params.maxFeatures, count) : count;
    }

    bool hasQuotas() const { return params.levelQuotas && params.maxFeatures > 0; }

    /// By the scale factor as ORB::create takes it.
    shared::Shares shares() const
    {
        return shared::sharesFor(params.levels,
                                 static_cast<float>(std::min<double>(params.scaleFactor, FLT_MAX)));
    }

    GridDetector::Params params;
    Size size;
    pyramid::Layout pyramid;
    corners::ResponseSpec response;
    std::vector<GridLevel> levels; ///< None if the image is too small to hold a corner.
    int cells = 0;
    /// Corners rank by their round, then by their response, then by their cell. A round is the
    /// number of tracked points and better corners in the cell.
    bool byRounds = false;
};

} // namespace cv::oclfeat::detectors
