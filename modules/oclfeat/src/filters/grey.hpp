// SPDX-License-Identifier: Apache-2.0
// Grey frames from grey, BGR or BGRA ones.
#pragma once

#include "device/image.hpp"

namespace cv::oclfeat::filters {

/// Like checkImage, and also requires 1, 3 or 4 channels of one of the given depths.
void checkGreyOrColour(const char* function, const char* name, InputArray image,
                       std::initializer_list<int> depths);

/// Returns a grey image unchanged. Converts any other into `room`, and returns that.
Mat greyOnCpu(const Mat& image, Mat& room);

/// Converts into a new image where needed. The result must not outlive the Input.
Mat greyOnCpu(const Input& image);

/// Returns a grey image unchanged. Converts any other into `room`, and returns that.
View greyOnDevice(Batch& batch, const View& image, const View& room);

/// Converts into working space where needed.
View greyOnDevice(Batch& batch, const Input& image);

} // namespace cv::oclfeat::filters
