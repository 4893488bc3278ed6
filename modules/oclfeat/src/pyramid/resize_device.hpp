// SPDX-License-Identifier: Apache-2.0
// cv::resize with INTER_LINEAR_EXACT on the device, bit for bit, for shrinking CV_8UC1 and
// CV_16UC1.
#pragma once

#include "device/view.hpp"

#include <vector>

namespace cv::oclfeat::pyramid {

/// Appends the table that resizeOnDevice needs for these sizes: pairs of ints.
void appendResizeTaps(Size from, Size to, int depth, std::vector<int>& table);

/// The taps start at int `first` of `table`, which is even.
void resizeOnDevice(const device::View& src, const device::View& dst, const device::Buffer& table,
                    int first);

} // namespace cv::oclfeat::pyramid
