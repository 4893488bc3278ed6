// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <opencv2/core.hpp>

#include <string>

namespace samples {

/// Takes the device that OPENCV_OPENCL_DEVICE names; without that variable a GPU, else any OpenCL
/// device. Failing those, or if oclfeat declines it, it takes the CPU, or throws in strict mode.
/// Prints the choice, and what the user can do about it.
void chooseDevice();

bool isGpuChosen();

/// Hands images to oclfeat: as a UMat if there is an OpenCL device, and as they are if not.
class Uploader {
public:
    /// The result lasts until the next call, and no longer than `image`.
    cv::_InputArray operator()(const cv::Mat& image);

private:
    cv::UMat onDevice_;
};

/// "OpenCL" or "CPU" for the last oclfeat call, with the reason if a device was passed over.
std::string lastPath();

} // namespace samples
