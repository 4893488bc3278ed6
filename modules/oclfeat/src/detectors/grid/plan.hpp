// SPDX-License-Identifier: Apache-2.0
// How the device divides a GridDetector frame into the parts of opencl/shared/grid.h.
#pragma once

#include "detectors/grid/layout.hpp"
#include "shared/grid.h"

#include <vector>

namespace cv::oclfeat::detectors {

struct GridPlan {
    explicit GridPlan(const GridLayout& layout);

    /// Returns a keypoint with this pixel index's size and octave, but no position or response.
    const KeyPoint& blankAt(unsigned index) const
    {
        return blanks[index >> pyramid::Layout::INDEX_BLOCK_BITS];
    }

    Buffer tables;
    shared::GridParts parts{};
    int mostStrips = 0;           ///< The most strips that any part tests.
    int mostCorners = 0;          ///< The most corners that all cells together keep.
    std::vector<KeyPoint> blanks; ///< blankAt's result for each block of pixel indices.
};

} // namespace cv::oclfeat::detectors
