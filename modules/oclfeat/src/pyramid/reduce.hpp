// SPDX-License-Identifier: Apache-2.0
// Gaussian pyramids, for pyrDown, buildPyramid and frames/.
#pragma once

#include "device/image.hpp"

#include <opencv2/oclfeat/pyramids.hpp>

#include <vector>

namespace cv::oclfeat::pyramid {

struct PyramidRule {
    int border;
    PyramidConvention convention;

    /// Returns the source pixel on which the result's first pixel is centred.
    Point firstCentre(Size source) const
    {
        return convention == PYR_ARM_COMPUTE ? Point(1 - source.width % 2, 1 - source.height % 2)
                                             : Point();
    }

    /// Returns what is added to an integer sum before it is divided by 256.
    int rounding() const { return convention == PYR_ARM_COMPUTE ? 0 : 128; }
};

inline Size halved(Size size)
{
    return {(size.width + 1) / 2, (size.height + 1) / 2};
}

/// Whether the result has one column more than half an even source width. OpenCV centres that
/// column on the last source pixel instead of the one beyond it.
inline bool hasCrowdedColumn(Size source, Size result)
{
    return source.width > 2 && 2 * result.width == source.width + 2;
}

/// Fills each level from the one before it; the first is the source.
void reduceOnDevice(Batch& batch, const std::vector<View>& given, PyramidRule rule);

/// Fills `result`, which must already be allocated and must not overlap the source.
void reduceOnCpu(const Mat& source, Mat& result, PyramidRule rule);

} // namespace cv::oclfeat::pyramid
