// SPDX-License-Identifier: Apache-2.0
// Keeps UMats out of OpenCV's buffer pool until the commands that use them have ended.
//
// ocl::Kernel::run does this from a driver callback. Polling costs less, and runs no code of ours
// or OpenCV's on a driver's thread.
#pragma once

#include "device/driver.hpp"

#include <vector>

namespace cv::oclfeat::device {

/// Holds the images until everything now in this thread's queue has completed.
void keepAlive(const std::vector<UMat>& images);

/// Releases the images whose commands have completed, whichever thread queued them.
void releaseEnded();

} // namespace cv::oclfeat::device
