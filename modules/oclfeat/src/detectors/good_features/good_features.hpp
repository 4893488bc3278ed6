// SPDX-License-Identifier: Apache-2.0
// The two paths of goodFeaturesToTrack.
#pragma once

#include "corners/response.hpp"

#include <vector>

namespace cv::oclfeat::detectors {

struct GoodFeatureRule {
    corners::ResponseSpec response;
    int wanted;        ///< At most the number of pixels.
    float quality;     ///< At most 1.
    int64 nearSquared; ///< Corners conflict at a squared distance up to this.
    int cellSide;      ///< Of a grid in which conflicts lie in adjacent cells.

    Size cellsOf(Size image) const
    {
        return {divUp(image.width, cellSide), divUp(image.height, cellSide)};
    }
};

std::vector<Point2f> goodFeaturesOnDevice(const Input& image, const Input& mask,
                                          const GoodFeatureRule& rule);
std::vector<Point2f> goodFeaturesOnCpu(const Mat& image, const Mat& mask,
                                       const GoodFeatureRule& rule);

} // namespace cv::oclfeat::detectors
