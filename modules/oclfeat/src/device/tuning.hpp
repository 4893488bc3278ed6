// SPDX-License-Identifier: Apache-2.0
// The shape that each family of kernels has on the current device.
#pragma once

#include "device/context.hpp"
#include "device/tuning_table.hpp"

namespace cv::oclfeat::device {

/// The current device's row of the table, with the shapes of the user's file in it.
const Tuning& currentTuning();

/// That row's shape, unless setShape has overridden it.
Shape shapeOf(Family family);

/// Whether the kernels that work on lists take the form that suits a CPU. They follow the style of
/// fastScore, so that setShape can give any device either form.
inline bool listsSuitCpu()
{
    return shapeOf(Family::fastScore).style == TILE_LOOPS;
}

/// For HAS_PAIRS in opencl/lib/pairs.cl.
inline bool usesPairs()
{
    return currentDevice().hasPairs && !listsSuitCpu();
}

} // namespace cv::oclfeat::device
