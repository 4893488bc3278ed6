// SPDX-License-Identifier: Apache-2.0
// FAST scores, for fastScore, FAST and GridDetector.
#pragma once

#include "call/dispatch.hpp"
#include "detectors/fast/packed.hpp"
#include "detectors/nms/nms.hpp"

namespace cv::oclfeat::detectors {

struct FastRule {
    int threshold;
    int arcLength; ///< 9 to 12 of 16 pixels. For CV_8U the CPU also takes 5 of 8, and 7 of 12.
    /// What is subtracted from a corner's contrast. 1 gives OpenCV's score. 0 keeps corners of
    /// score 0, which a threshold of 0 allows, distinct from pixels that are not corners.
    int bias = 1;
};

/// Implements FAST and FastFeatureDetector::detect. The caller has already checked the image.
void findFastKeypoints(Call& call, InputArray image, InputArray mask, int threshold,
                       bool suppresses, int type, std::vector<KeyPoint>& keypoints,
                       PackedCorners* packed);

/// The two paths of fastScore.
void scoresOnDevice(const Input& image, FastRule rule, OutputArray scores);
void scoresOnCpu(const Mat& image, FastRule rule, OutputArray scores);

/// The two paths of FAST. Responses are 0 unless `ties` is TIES_DROP. The mask is not applied: if
/// it is a UMat, it is downloaded into `maskOnHost` with the same wait.
PackedCorners cornersOnDevice(const Input& image, FastRule rule, int ties, const Input& mask,
                              Mat& maskOnHost);
void keypointsOnCpu(const Mat& image, FastRule rule, int ties, std::vector<KeyPoint>& keypoints);

} // namespace cv::oclfeat::detectors
