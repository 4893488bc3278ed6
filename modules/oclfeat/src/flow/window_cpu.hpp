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

/// The working space of a window.
struct WindowData {
    WindowData(Size window, int channelCount);

    Size size;
    int channels;
    int width; ///< Values in a row.
    int pitch;
    std::vector<uchar> reflected; ///< A block that crosses the left or the right edge.
    std::vector<int> columns;     ///< Where its values come from.
    // These have rows of `pitch` ints or pairs of shorts, and a Mat starts on a cache line.
    Mat1s block;   ///< Pixels under the window, of either image, each with its right neighbour.
    Point blockAt; ///< The later image's first pixel there.
    Mat1i bias;    ///< This, dx and dy are the earlier image's window; see interpolate().
    Mat1s dx, dy;
};

/// An origin is the position of the window's first pixel, at which it must touch the level.
class HostWindow {
public:
    HostWindow(Size size, int channels) : data_(size, channels) {}

    Tensor load(const HostLevel& earlier, Point2f origin);

    /// The later image less the loaded one, weighted by the gradient. Until the next load, `later`
    /// is the same image.
    Point2f mismatchAt(const HostLevel& later, Point2f origin);

    /// The mean size of that change, in grey levels.
    float residualAt(const HostLevel& later, Point2f origin);

private:
    WindowData data_;
};

} // namespace cv::oclfeat::flow
