// SPDX-License-Identifier: Apache-2.0
// Pyramidal Lucas-Kanade, for calcOpticalFlowPyrLK and FeatureTracker.
#pragma once

#include "cpu/image.hpp"
#include "device/kernel.hpp"
#include "device/points.hpp"
#include "frames/frames.hpp"
#include "shared/flow.h"

#include <vector>

namespace cv::oclfeat::flow {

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

struct Spec {
    /// Checks the arguments, and clamps the criteria as OpenCV does.
    Spec(const char* function, Size winSize, int lastLevel, TermCriteria criteria,
         double minEigThreshold, bool normalized);

    /// Whether a level after the first is large enough to be used. Normalising discards what
    /// leads a window far, its mean, so that flow needs smaller levels for the same reach.
    bool takes(Size level) const
    {
        const int factor = isNormalized ? 2 : 1;
        return factor * level.width > window.width && factor * level.height > window.height;
    }

    /// Returns how many levels are used for an image of this size, each half the one before.
    int levelsFor(Size image) const;

    /// The offset from a window's first pixel to its point.
    Point2f centre() const { return Point2f(window - Size(1, 1)) * 0.5F; }

    /// Whether a window whose first pixel is at `origin` touches the level. False for a NaN.
    bool touches(Point2f origin, const HostLevel& level) const
    {
        return origin.x >= static_cast<float>(-window.width) &&
               origin.x < static_cast<float>(level.own.cols) &&
               origin.y >= static_cast<float>(-window.height) &&
               origin.y < static_cast<float>(level.own.rows);
    }

    shared::FlowRules rules(int levels, bool hasGuesses = false) const;

    Size window;
    int maxLevel;
    int iterations;
    double lastStep; ///< A step whose squared length is at most this ends a level.
    float leastEigenvalue;
    bool isNormalized;
};

/// Returns a Reach for squared lengths up to `square`. A negative one means no limit.
shared::Reach reachOf(double square);

using HostLevels = std::vector<HostLevel>;

/// Declines an image type or a window size that the kernels do not support.
void requireDeviceFlow(const Spec& spec, int type);

/// A frame's levels, with the pixels around them.
struct DeviceLevels {
    frames::Frame frame;
    int count;
    shared::Surroundings around;

    bool hasSurroundings() const
    {
        return frame.image.size() != Size(around.cols, around.rows) || around.marginX > 0;
    }
};

/// Queues the tracking. `guesses` is optional. `results` gets the ends, status and optional errors.
void followOnDevice(Batch& batch, const Spec& spec, const DeviceLevels& earlier,
                    const DeviceLevels& later, const View& starts, const View& guesses,
                    int errorKind, const device::PointResults& results);

/// Returns a kernel that includes opencl/flow/follow.cl, and its group size. A group calls follow()
/// up to `passes` times.
std::pair<Kernel, int> kernelFor(const programs::Program& program, const char* name,
                                 const Spec& spec, int levels, int passes, Defines defines);

} // namespace cv::oclfeat::flow
