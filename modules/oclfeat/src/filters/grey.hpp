// SPDX-License-Identifier: Apache-2.0
// Grey frames from grey, BGR or BGRA bytes.
#pragma once

#include "device/image.hpp"
#include "device/ramp.hpp"

namespace cv::oclfeat::filters {

/// checkImage, with one of those types.
void checkGreyOrColour(const char* function, const char* name, InputArray image);

/// The image itself if it is grey, and otherwise `room`, which gets its conversion.
Mat greyOnCpu(const Mat& image, Mat& room);

/// A grey UMat itself, and otherwise `room`, which has packed rows and gets the grey pixels. A Mat
/// gets there by the ramp.
device::View greyOnDevice(device::Batch& batch, const Input& image, const device::View& room,
                          device::Ramp& ramp);

} // namespace cv::oclfeat::filters
