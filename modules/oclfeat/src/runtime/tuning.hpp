// SPDX-License-Identifier: Apache-2.0
// The shape that each family of kernels has on the current device.
#pragma once

#include <opencv2/oclfeat/tuning.hpp>

namespace cv::oclfeat::runtime {

enum class Family {
    denseSmall,  ///< Up to 25 taps.
    denseBytes,  ///< Up to 25 taps, to 8 or 16 bits.
    denseMedium, ///< Up to 121 taps.
    denseLarge,
    separableSmall, ///< Up to 11 taps a side.
    separableLarge,
    oneRow,    ///< Over 11 taps; also the first pass of a large separable kernel.
    oneColumn, ///< Likewise, and the second pass.
    energy,
    responseSmall, ///< Blocks up to 4.
    responseLarge,
    pyrDown,
    fastScore,
};

Shape shapeOf(Family family);

/// How a TILE_REGISTERS work-item goes down its input rows; see lib/window.cl.
struct RowPlan {
    int windowRows; ///< Rows that are loaded together.
    bool unrolled;  ///< The loop over those loads is unrolled.
};

/// Loads as many rows together as fit the registers, and unrolls as far as fits the instruction
/// cache. `rowBytes` is one input row of a tile, and `operations` all of its arithmetic. Each load
/// has `overlap` more rows, which the next repeats.
RowPlan planRows(const Shape& shape, int inputRows, int rowBytes, int operations = 0,
                 int overlap = 0);

} // namespace cv::oclfeat::runtime
