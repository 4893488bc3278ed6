// SPDX-License-Identifier: Apache-2.0
// Keeps UMats out of OpenCV's buffer pool until the commands that use them have ended.
//
// ocl::Kernel::run does this from a driver callback. Polling costs less, and runs no code of ours
// or OpenCV's on a driver's thread.
#pragma once

#include "device/driver.hpp"

#include <vector>

namespace cv::oclfeat::device {

/// Holds the images until all that is now in this thread's queue has ended.
void keepAlive(const std::vector<UMat>& images);

/// Lets go of the images whose commands have ended, whichever thread queued them.
void releaseEnded();

} // namespace cv::oclfeat::device
