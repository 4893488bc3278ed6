// SPDX-License-Identifier: Apache-2.0
// FAST scores, for fastScore, FAST and GridDetector.
#pragma once

#include "detectors/nms/nms.hpp"

namespace cv::oclfeat::detectors {

struct FastRule {
    int threshold;
    int arcLength;
    /// A corner's value is its contrast less this. 1 gives OpenCV's score; 0 keeps the corners of
    /// score 0, which a threshold of 0 allows, apart from the other pixels.
    int bias = 1;
};

inline KeyPoint fastKeypoint(Point at, float response)
{
    return {Point2f(at), 7, -1, response};
}

/// fastScore.
void scoresOnDevice(const Input& image, FastRule rule, OutputArray scores);
void scoresOnCpu(const Mat& image, FastRule rule, OutputArray scores);

/// FAST. The response is 0 unless `ties` is TIES_DROP.
void keypointsOnDevice(const Input& image, FastRule rule, int ties,
                       std::vector<KeyPoint>& keypoints);
void keypointsOnCpu(const Mat& image, FastRule rule, int ties, std::vector<KeyPoint>& keypoints);

/// The corners that survive suppression, in raster order.
std::vector<Maximum> fastOnCpu(const Mat& image, FastRule rule, int ties);

} // namespace cv::oclfeat::detectors
