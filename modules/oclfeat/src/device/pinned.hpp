// SPDX-License-Identifier: Apache-2.0
// Mats in memory that the driver allocated.
#pragma once

#include <opencv2/core.hpp>

#include <memory>

namespace cv::oclfeat::device {

/// Returns a continuous Mat over `memory`, which the Mat and its copies keep alive.
Mat matOwning(std::shared_ptr<void> memory, Size size, int type);

/// Whether the Mat's memory came from pinnedMat or matOwning.
bool isPinned(const Mat& image);

/// Returns a CV_8UC1 frame itself if it is pinned, and otherwise its copy in the pinned `staging`.
/// A driver makes such a copy too, but NVIDIA's takes far longer, above all for a frame out of
/// cache.
Mat staged(const Mat& frame, Mat& staging);

} // namespace cv::oclfeat::device
