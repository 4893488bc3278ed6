// SPDX-License-Identifier: Apache-2.0
// A Lucas-Kanade window on the CPU. Its sums have the order that opencl/flow/sums.cl describes.
// With several channels, a row is the run of all its pixels' values.
#pragma once

#include "cpu/image.hpp"

#include <vector>

namespace cv::oclfeat::flow {

/// The gradients' covariance.
struct Tensor {
    float xx, xy, yy;
};

/// A level of a pyramid. As in OpenCV, only a window's values see the pixels around it: the
/// derivatives reflect at its edge, and are 0 outside.
struct HostLevel {
    explicit HostLevel(const Mat& image, bool isolated = true)
        : own(cpu::HostSource(image, {BORDER_REFLECT_101, true}).whole),
          all(image, {BORDER_REFLECT_101, isolated})
    {
    }

    Mat own;
    cpu::HostSource all;
};

/// An origin is the position of the window's first pixel.
class HostWindow {
public:
    HostWindow(Size size, int channels);

    /// False for a NaN. The other calls need such an origin.
    bool touches(Point2f origin, const HostLevel& level) const;

    Tensor load(const HostLevel& earlier, Point2f origin);

    /// The later image less the loaded one, weighted by the gradient. Until the next load, `later`
    /// is the same image.
    Point2f mismatchAt(const HostLevel& later, Point2f origin);

    /// The mean size of that change, in grey levels.
    float residualAt(const HostLevel& later, Point2f origin);

private:
    struct Placement;

    /// Rows of `pitch_` pairs or ints each, which start on a cache line.
    template <typename Value>
    class Plane {
    public:
        explicit Plane(size_t places) : values_((places + 16) * sizeof(int) / sizeof(Value)) {}
        Value* data() { return alignPtr(values_.data(), 64); }

    private:
        std::vector<Value> values_;
    };

    void reflectBlock(const Mat& level, Rect block);
    template <typename Pairing>
    void loadBlock(Pairing pairing, const Mat& level, Point first, int ring);
    template <typename Pairing>
    void interpolate(Pairing pairing, Size level, const Placement& placement);
    template <typename Pairing>
    void replaceValues(Pairing pairing, const cpu::HostSource& from, const Placement& placement);
    template <typename Pairing>
    Tensor sumTensor(Pairing pairing);
    template <typename Pairing, typename Body>
    void forEachChange(Pairing pairing, const HostLevel& later, Point2f origin, const Body& body);

    Size size_;
    int channels_;
    int width_; ///< Values in a row.
    ptrdiff_t pitch_;
    std::vector<uchar> reflected_; ///< A block that crosses the left or the right edge.
    std::vector<int> columns_;     ///< Where its values come from.
    Plane<short>
        block_;  ///< Pixels under the window, of either image, each with its right neighbour.
    Point held_; ///< The later image's first pixel there.
    // The earlier image's window; see interpolate().
    Plane<int> bias_;
    Plane<short> dx_, dy_;
};

} // namespace cv::oclfeat::flow
