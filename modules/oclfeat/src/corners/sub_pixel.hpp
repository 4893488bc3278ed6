// SPDX-License-Identifier: Apache-2.0
// Sub-pixel refinement, for cornerSubPix and FeatureTracker.
#pragma once

#include "device/image.hpp"
#include "shared/sub_pixel.h"

#include <vector>

namespace cv::oclfeat::corners {

struct SubPixelSpec {
    /// Checks the arguments, and clamps the criteria as OpenCV does. Errors call the window `name`.
    SubPixelSpec(const char* function, const char* name, Size image, Size halfWindow, Size zeroZone,
                 TermCriteria criteria);

    Size window() const { return half * 2 + Size(1, 1); }

    Size half;
    shared::SubPixelRules rules{};
    std::vector<float> weights; ///< The weight of each pixel of the window, row by row.
};

void refineOnCpu(const SubPixelSpec& spec, const Mat& image, std::vector<Point2f>& points);

/// Declines a window that is too large for the kernel.
void requireDeviceWindow(const SubPixelSpec& spec);

/// Queues the refinement of the point column `from` into `to`, which may be the same. `weights`
/// holds spec.weights. `header` is the results' list header, and may be empty. If the list `done`
/// is given, only the points from its count up to the count in `header` are refined.
void refineOnDevice(Batch& batch, const SubPixelSpec& spec, const Buffer& weights,
                    const View& image, const View& from, const View& to, const Buffer& done,
                    const Buffer& header);

} // namespace cv::oclfeat::corners
