// SPDX-License-Identifier: Apache-2.0
// Weights in 16-bit fixed point, for small dense filters from bytes to bytes.
#pragma once

#include "filters/linear_filter.hpp"

namespace cv::oclfeat::filters {

/// The longest side of such a filter.
constexpr int MAX_FIXED_POINT_SIDE = 5;

/// Returns the power of two that stands for a weight of 1: the largest with which the weights fit
/// shorts, and floats hold every sum of bytes exactly.
double fixedPointUnit(const std::vector<double>& weights);

/// Rounds the dense weights to fixed point, unless that could move a sum of bytes by over 1/16.
void roundToFixedPoint(LinearFilter& filter);

} // namespace cv::oclfeat::filters
