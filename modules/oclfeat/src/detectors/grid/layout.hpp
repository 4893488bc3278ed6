// SPDX-License-Identifier: Apache-2.0
// The levels and cells of a GridDetector frame, and the final choice among its candidates. Both
// paths find candidates by this layout and leave the rest to it, so they agree.
#pragma once

#include "corners/response.hpp"
#include "detectors/fast/fast.hpp"

#include <vector>

namespace cv::oclfeat::detectors {

constexpr const char* GRID_DETECTOR = "GridDetector";

/// A candidate. From the top: whether its FAST score reaches the threshold (1 bit), its response
/// (32), and its pixel among all levels', inverted (31). So the greater key is the better one.
using GridKey = uint64;

/// Columns or rows of one level.
struct GridAxis {
    std::vector<float> positions; ///< In the image.
    std::vector<int> cells;       ///< The cell of each.
    int cellCount = 0;
};

struct GridLevel {
    Size size;
    double scale = 1;
    int firstPixel = 0; ///< Among all levels' pixels.
    int firstCell = 0;  ///< 0 on every level of a shared grid.
    GridAxis cols;
    GridAxis rows;
};

class GridLayout {
public:
    /// Refuses a frame beyond the limits.
    GridLayout(const GridDetector::Params& parameters, Size imageSize, int imageType);

    /// The points that count, sorted by y.
    std::vector<Point2f> usableTracks(std::vector<Point2f> tracked) const;

    static GridKey keyOf(const GridLevel& level, Point pixel, bool isStrong, float response);

    /// The keypoints, from at least the best `perCell` candidates of each cell, in any order.
    std::vector<KeyPoint> choose(std::vector<GridKey> keys,
                                 const std::vector<Point2f>& tracks) const;

    GridDetector::Params params;
    Size size;
    int type;
    FastRule fast;
    corners::ResponseSpec response;
    std::vector<GridLevel> levels; ///< None if the image is too small to hold a corner.
    int pixels = 0;
    int cells = 0;

private:
    std::vector<int> roomInCells(const std::vector<Point2f>& tracks) const;
};

/// The keys of all candidates.
std::vector<GridKey> gridCandidatesOnCpu(const GridLayout& layout, const Mat& image,
                                         const Mat& mask, const std::vector<Point2f>& tracks);

} // namespace cv::oclfeat::detectors
