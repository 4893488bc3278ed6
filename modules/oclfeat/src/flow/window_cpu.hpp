// SPDX-License-Identifier: Apache-2.0
// A Lucas-Kanade window on the CPU. Its sums have the order that opencl/flow/sums.cl describes.
// With several channels, a row is the run of all its pixels' values.
#pragma once

#include <opencv2/core.hpp>

#include <vector>

namespace cv::oclfeat::flow {

/// The gradients' covariance.
struct Tensor {
    float xx, xy, yy;
};

/// An origin is the position of the window's first pixel.
class HostWindow {
public:
    HostWindow(Size size, int channels);

    /// False for a NaN. The other calls need such an origin.
    bool touches(Point2f origin, const Mat& level) const;

    Tensor load(const Mat& earlier, Point2f origin);

    /// The later image less the loaded one, weighted by the gradient. Until the next load, `later`
    /// is the same image.
    Point2f mismatchAt(const Mat& later, Point2f origin);

    /// The mean size of that change, in grey levels.
    float residualAt(const Mat& later, Point2f origin);

private:
    struct Placement;

    /// Rows of `pitch_` ints each.
    class Plane {
    public:
        explicit Plane(size_t ints) : ints_(ints + 16) {}
        int* data() { return alignPtr(ints_.data(), 64); }

    private:
        std::vector<int> ints_;
    };

    void loadBlock(const Mat& level, Point first, int ring);
    void takeDerivatives(Size level, Point first);
    Tensor interpolate(const Placement& placement);
    Placement holdLater(const Mat& later, Point2f origin);

    Size size_;
    int channels_;
    int width_; ///< Values in a row.
    int pitch_;
    Plane block_;              ///< Pixels under the window, of either image.
    Plane blockDx_, blockDy_;  ///< Their derivatives.
    Plane bias_, dx_, dy_;     ///< The earlier image's window; see interpolate().
    std::vector<int> columns_; ///< Of a block that crosses an edge.
    Point held_;               ///< The later image's first pixel in block_.
};

} // namespace cv::oclfeat::flow
