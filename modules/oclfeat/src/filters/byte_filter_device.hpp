// SPDX-License-Identifier: Apache-2.0
// Small filters from bytes to bytes, on a device that multiplies packed bytes.
#pragma once

#include "device/image.hpp"
#include "filters/linear_filter.hpp"

namespace cv::oclfeat::filters {

/// Enqueues the filter, or returns false if it or the device is not of that kind.
bool filterIfPacked(Batch& batch, const View& source, const View& dst, const LinearFilter& filter);

} // namespace cv::oclfeat::filters
