// SPDX-License-Identifier: Apache-2.0
// How the device divides a GridDetector frame into the parts of opencl/shared/grid.h.
#pragma once

#include "detectors/grid/layout.hpp"
#include "shared/grid.h"

#include <array>

namespace cv::oclfeat::detectors {

struct GridPlan {
    /// Each level's pixels are numbered from a multiple of 2 to this power, so the top bits of a
    /// number tell the level. With MAX_LEVELS and MAX_DETECTOR_PIXELS all numbers fit 32 bits.
    static constexpr unsigned INDEX_BLOCK_BITS = 25;

    GridPlan(const GridLayout& layout, const pyramid::DevicePyramid& pyramid);

    int levelOf(unsigned index) const { return levelOfBlock[index >> INDEX_BLOCK_BITS]; }

    device::Buffer tables;
    shared::GridParts parts{};
    int mostStrips = 0;  ///< That a part tests.
    int mostCorners = 0; ///< That the cells keep.
    std::array<uchar, 1U << (32 - INDEX_BLOCK_BITS)> levelOfBlock{};
};

} // namespace cv::oclfeat::detectors
