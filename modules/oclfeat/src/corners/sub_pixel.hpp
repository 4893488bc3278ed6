// SPDX-License-Identifier: Apache-2.0
// Sub-pixel refinement, for cornerSubPix and FeatureTracker.
#pragma once

#include "device/image.hpp"
#include "shared/sub_pixel.h"

#include <vector>

namespace cv::oclfeat::corners {

struct SubPixelSpec {
    /// Refuses bad arguments, and clamps the criteria as OpenCV does. `name` is the window's.
    SubPixelSpec(const char* function, const char* name, Size image, Size halfWindow, Size zeroZone,
                 TermCriteria criteria);

    Size window() const { return half * 2 + Size(1, 1); }

    Size half;
    shared::SubPixelRules rules{};
    std::vector<float> weights; ///< Of the window's pixels, row by row.
};

void refineOnCpu(const SubPixelSpec& spec, const Mat& image, std::vector<Point2f>& points);

/// Declines a window that the kernel does not take.
void requireDeviceWindow(const SubPixelSpec& spec);

/// `weights` holds the spec's. `from` and `to` are columns of points, and may be one. `header`
/// heads the results, or is no buffer. With the buffer of a list `done`, only the rows from its
/// count up to the header's are refined.
void refineOnDevice(device::Batch& batch, const SubPixelSpec& spec, const device::Buffer& weights,
                    const device::View& image, const device::View& from, const device::View& to,
                    const device::Buffer& done, const device::Buffer& header);

} // namespace cv::oclfeat::corners
