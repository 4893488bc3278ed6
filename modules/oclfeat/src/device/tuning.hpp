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

/// That row's traits, as long as fastScore keeps its kind of style. TILE_LOOPS gives any device the
/// CPU's, and another style a GPU's, so that setShape can try either.
const ListTraits& listTraits();

/// For HAS_PAIRS in opencl/lib/pairs.cl.
inline bool usesPairs()
{
    return listTraits().comparesPairs && !currentDevice().isBeforeHopper;
}

} // namespace cv::oclfeat::device
