// SPDX-License-Identifier: Apache-2.0
// Correlation through a fast Fourier transform, of two planes of floats or doubles at a time.
//
// The planes lie side by side in one continuous image. They are transformed as the real and the
// imaginary part of one, so each gets the rounding errors of both.
#pragma once

#include <opencv2/core.hpp>

namespace cv::oclfeat::fourier {

/// The sides of a transform are powers of two, from this one on.
constexpr int SHORTEST_SIDE = 16;
constexpr int CACHE_LINE = 64;

/// The transform's, and a cache line that keeps a column's elements from competing for one set.
inline int columnsOfPlane(int transformWidth, int depth)
{
    return transformWidth + CACHE_LINE / CV_ELEM_SIZE(depth);
}

/// A kernel's transform. It gives the same bits with every instruction set.
class Spectrum {
public:
    /// The kernel is no larger than the transform. The depth is that of the planes.
    Spectrum(const Mat& kernel, Size transform, int depth);

    /// Replaces each element by the weighted sum of the window that starts there, if that lies
    /// within the transform, and the others by anything. A step above 0 is a power of two, to whose
    /// multiples the sums are rounded.
    void correlate(Mat& planes, double step = 0) const;

private:
    int wholeWindows_; ///< In a row.
    Mat roots_;        ///< Of unity, clockwise, one in each row; as many as the longer side.
    Mat values_;
};

} // namespace cv::oclfeat::fourier
