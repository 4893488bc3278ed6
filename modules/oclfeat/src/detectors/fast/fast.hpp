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

/// The macros of opencl/detectors/fast.cl.
device::Defines fastDefines(const Shape& shape, bool aligned, int type, FastRule rule);

/// Writes row y of the scores, in the image's depth.
void fastRowOnCpu(const Mat& image, int y, FastRule rule, void* scores);

/// The corners that survive suppression, in raster order.
std::vector<Maximum> fastOnCpu(const Mat& image, FastRule rule, int ties);

} // namespace cv::oclfeat::detectors
