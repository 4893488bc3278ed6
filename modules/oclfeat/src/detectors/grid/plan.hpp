// SPDX-License-Identifier: Apache-2.0
// How the device divides a GridDetector frame into the parts of opencl/shared/grid.h.
#pragma once

#include "detectors/grid/layout.hpp"
#include "shared/grid.h"

#include <vector>

namespace cv::oclfeat::detectors {

struct GridPlan {
    explicit GridPlan(const GridLayout& layout);

    /// A keypoint of a pixel's level, without its position and response.
    const KeyPoint& blankAt(unsigned index) const
    {
        return blanks[index >> pyramid::Layout::INDEX_BLOCK_BITS];
    }

    device::Buffer tables;
    shared::GridParts parts{};
    int mostStrips = 0;           ///< That a part tests.
    int mostCorners = 0;          ///< That the cells keep.
    std::vector<KeyPoint> blanks; ///< For each block of indices.
};

} // namespace cv::oclfeat::detectors
