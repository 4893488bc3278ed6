// SPDX-License-Identifier: Apache-2.0
// The kernel of laplacianEnergy.
#pragma once

namespace cv::oclfeat::filters {

constexpr int ENERGY_RADIUS = 4;

/// The top left quarter, which is mirrored about its last row and column.
constexpr int ENERGY_QUARTER[ENERGY_RADIUS + 1][ENERGY_RADIUS + 1] = {
    {0, 1, 1, 2, 2}, {1, 2, 4, 5, 5}, {1, 4, 5, 3, 0}, {2, 5, 3, -12, -24}, {2, 5, 0, -24, -40}};

} // namespace cv::oclfeat::filters
