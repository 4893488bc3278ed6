// SPDX-License-Identifier: Apache-2.0
// The two paths of goodFeaturesToTrack.
#pragma once

#include "corners/response.hpp"

#include <vector>

namespace cv::oclfeat::detectors {

struct GoodFeatureRule {
    corners::ResponseSpec response;
    int wanted;         ///< At most the number of pixels.
    float quality;      ///< At most 1.
    double minDistance; ///< 0 if it parts no two pixels.
};

void goodFeaturesOnDevice(const Input& image, const Input& mask, const GoodFeatureRule& rule,
                          OutputArray corners);
std::vector<Point2f> goodFeaturesOnCpu(const Mat& image, const Mat& mask,
                                       const GoodFeatureRule& rule);

} // namespace cv::oclfeat::detectors
