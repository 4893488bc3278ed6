// SPDX-License-Identifier: Apache-2.0
// How the device divides a GridDetector frame into the parts of opencl/shared/grid.h.
#pragma once

#include "detectors/grid/layout.hpp"
#include "shared/grid.h"

#include <vector>

namespace cv::oclfeat::detectors {

struct GridPlan {
    /// Each level's pixels are numbered from a multiple of 2 to this power, so the top bits of a
    /// number tell the level. With MAX_LEVELS and MAX_DETECTOR_PIXELS all numbers fit 32 bits.
    static constexpr unsigned INDEX_BLOCK_BITS = 25;

    GridPlan(const GridLayout& layout, const pyramid::DevicePyramid& pyramid);

    /// A keypoint of a pixel's level, without its position and response.
    const KeyPoint& blankAt(unsigned index) const { return blanks[index >> INDEX_BLOCK_BITS]; }

    device::Buffer tables;
    shared::GridParts parts{};
    int mostStrips = 0;           ///< That a part tests.
    int mostCorners = 0;          ///< That the cells keep.
    std::vector<KeyPoint> blanks; ///< For each block of numbers.
};

} // namespace cv::oclfeat::detectors
