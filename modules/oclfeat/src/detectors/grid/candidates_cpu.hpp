// SPDX-License-Identifier: Apache-2.0
// GridDetector's searches for candidates on the CPU.
#pragma once

#include "detectors/grid/keys_cpu.hpp"

namespace cv::oclfeat::detectors {

/// Whether the pixel's column lies within the margin, and the mask, which is optional, allows it.
inline bool isAllowed(const GridLevel& level, Point pixel, int margin, const Mat& mask)
{
    return std::min(pixel.x, level.size.width - 1 - pixel.x) >= margin &&
           (!mask.data ||
            mask.at<uchar>(std::min(cvRound(level.rows.positions[pixel.y]), mask.rows - 1),
                           std::min(cvRound(level.cols.positions[pixel.x]), mask.cols - 1)) != 0);
}

struct Candidate {
    GridKey key;
    int cell;
};

/// Returns the candidates with these FAST scores in the cells that have room.
std::vector<Candidate> candidatesOf(const GridLayout& layout, const std::vector<Mat>& levels,
                                    const Mat& mask, const std::vector<int>& room, Range scores);

/// Whether gridByCellRows takes a frame that has no tracked points.
bool suitsCellRows(const GridLayout& layout, int wanted);

/// A quicker way to the result of gridOnCpu, for up to `wanted` keypoints.
std::vector<KeyPoint> gridByCellRows(const GridLayout& layout, const std::vector<Mat>& levels,
                                     const Mat& mask, int wanted);

} // namespace cv::oclfeat::detectors
