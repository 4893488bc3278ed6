// SPDX-License-Identifier: Apache-2.0
// FAST scores, for fastScore, FAST and GridDetector.
#pragma once

#include "call/dispatch.hpp"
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

/// A whole call of FAST or FastFeatureDetector, once the image has been checked.
void findFastKeypoints(Call& call, InputArray image, InputArray mask, int threshold,
                       bool suppresses, int type, std::vector<KeyPoint>& keypoints);

/// fastScore.
void scoresOnDevice(const Input& image, FastRule rule, OutputArray scores);
void scoresOnCpu(const Mat& image, FastRule rule, OutputArray scores);

/// FAST. The response is 0 unless `ties` is TIES_DROP.
/// A mask that is a UMat comes to the host with the same wait.
void keypointsOnDevice(const Input& image, FastRule rule, int ties,
                       std::vector<KeyPoint>& keypoints, const Input& mask, Mat& maskOnHost);
void keypointsOnCpu(const Mat& image, FastRule rule, int ties, std::vector<KeyPoint>& keypoints);

/// The corners that survive suppression, in raster order.
std::vector<Maximum> fastOnCpu(const Mat& image, FastRule rule, int ties);

} // namespace cv::oclfeat::detectors
