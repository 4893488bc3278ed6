// SPDX-License-Identifier: Apache-2.0
// The shape that each family of kernels has on the current device.
#pragma once

#include "device/context.hpp"
#include "device/tuning_table.hpp"

namespace cv::oclfeat::device {

/// Returns the current device's row of the table, overlaid with the shapes of the user's file.
const Tuning& currentTuning();

/// Returns the family's shape from currentTuning(), unless setShape has overridden it.
Shape shapeOf(Family family);

/// Returns the current list traits. They follow the style of fastScore's shape: TILE_LOOPS selects
/// the CPU's and any other style a GPU's, so that setShape can try either, except on llvmpipe.
const ListTraits& listTraits();

/// Returns the value of HAS_PAIRS in opencl/lib/pairs.cl.
inline bool usesPairs()
{
    const int arch = currentDevice().cudaArch;
    return listTraits().comparesPairs && (arch == 0 || arch >= 90);
}

/// The same for a kernel that reads a window, which has words to compare only in registers.
inline bool usesPairs(const Shape& shape)
{
    return shape.style != TILE_LOOPS && usesPairs();
}

} // namespace cv::oclfeat::device
