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

/// Returns the image itself if it is pinned, and otherwise its copy in `staging`, which is pinned
/// CV_8UC1 with the image's rows of bytes. A driver makes such a copy too, but NVIDIA's takes far
/// longer, above all for an image out of cache.
Mat staged(const Mat& image, Mat& staging);

} // namespace cv::oclfeat::device
