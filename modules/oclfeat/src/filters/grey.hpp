// SPDX-License-Identifier: Apache-2.0
// Grey frames from grey, BGR or BGRA ones.
#pragma once

#include "device/image.hpp"

namespace cv::oclfeat::filters {

/// checkImage, with such channels in one of the depths.
void checkGreyOrColour(const char* function, const char* name, InputArray image,
                       std::initializer_list<int> depths);

/// The image itself if it is grey, and otherwise `room`, which gets its conversion.
Mat greyOnCpu(const Mat& image, Mat& room);

/// The same with a new image for the conversion. It must not outlive the Input.
Mat greyOnCpu(const Input& image);

/// The image itself if it is grey, and otherwise `room`, which gets its conversion.
device::View greyOnDevice(device::Batch& batch, const device::View& image,
                          const device::View& room);

/// The same with working space for the conversion.
device::View greyOnDevice(device::Batch& batch, const Input& image);

} // namespace cv::oclfeat::filters
