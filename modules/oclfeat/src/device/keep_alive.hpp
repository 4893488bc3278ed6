// SPDX-License-Identifier: Apache-2.0
// Keeps UMats out of OpenCV's buffer pool until the kernels that use them have ended.
//
// ocl::Kernel::run does this from a driver callback. Polling costs less, and runs no code of ours
// or OpenCV's on a driver's thread.
#pragma once

#include "device/driver.hpp"

#include <vector>

namespace cv::oclfeat::device {

/// `launch` is on this thread's current queue.
void keepAlive(std::vector<UMat> images, driver::Event launch);

/// Lets go of the images whose launches have ended, whichever thread made them.
void releaseEnded();

} // namespace cv::oclfeat::device
