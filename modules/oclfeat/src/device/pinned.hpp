// SPDX-License-Identifier: Apache-2.0
// Mats in memory that the driver gave.
#pragma once

#include <opencv2/core.hpp>

#include <memory>

namespace cv::oclfeat::device {

/// A continuous Mat over `memory`, which it and its copies keep alive.
Mat matOwning(std::shared_ptr<void> memory, Size size, int type);

/// Whether its memory is that of a pinnedMat or of matOwning.
bool isPinned(const Mat& image);

} // namespace cv::oclfeat::device
