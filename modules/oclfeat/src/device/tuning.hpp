// SPDX-License-Identifier: Apache-2.0
// The shape that each family of kernels has on the current device.
#pragma once

#include <opencv2/oclfeat/tuning.hpp>

namespace cv::oclfeat::device {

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

/// Whether the kernels that work on lists take the form that suits a CPU. They follow the style of
/// fastScore, so that setShape can give any device either form.
inline bool listsSuitCpu()
{
    return shapeOf(Family::fastScore).style == TILE_LOOPS;
}

} // namespace cv::oclfeat::device
