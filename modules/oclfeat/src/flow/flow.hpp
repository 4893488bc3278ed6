// SPDX-License-Identifier: Apache-2.0
// Pyramidal Lucas-Kanade, for calcOpticalFlowPyrLK and FeatureTracker.
#pragma once

#include "device/points.hpp"
#include "flow/window_cpu.hpp"
#include "frames/frames.hpp"
#include "lists/corners_device.hpp"
#include "shared/flow.h"

#include <vector>

namespace cv::oclfeat::flow {

struct Spec {
    /// Checks the arguments, and clamps the criteria as OpenCV does.
    Spec(const char* function, Size winSize, int lastLevel, TermCriteria criteria,
         double minEigThreshold);

    /// Whether a level after the first is large enough to be used.
    bool takes(Size level) const
    {
        return level.width > window.width && level.height > window.height;
    }

    /// Returns how many levels are used for an image of this size, each half the one before.
    int levelsFor(Size image) const;

    Size window;
    int maxLevel;
    int iterations;
    double lastStep; ///< A step whose squared length is at most this ends a level.
    float leastEigenvalue;
};

/// What one call found for each of its points.
struct Found {
    std::vector<Point2f> ends;
    std::vector<uchar> status;
    std::vector<float> errors;
};

/// Tracks the points through two pyramids of equal sizes. `errorKind` is a shared::ERROR_ value.
Found followOnCpu(const Spec& spec, const std::vector<HostLevel>& earlier,
                  const std::vector<HostLevel>& later, const std::vector<Point2f>& starts,
                  const std::vector<Point2f>& guesses, int errorKind);

/// Returns each point's new position, or NaN if it was not found, left the image, is masked, or
/// does not track back to within `tolerance`. A negative tolerance skips that check, a guess with a
/// NaN is ignored, and `mask` may be empty.
std::vector<Point2f> followCheckedOnCpu(const Spec& spec, const std::vector<Mat>& earlier,
                                        const std::vector<Mat>& later,
                                        const std::vector<Point2f>& starts,
                                        const std::vector<Point2f>& guesses, float tolerance,
                                        const Mat& mask);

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

/// The device's followCheckedOnCpu, for a corner list; see opencl/flow/flow_checked.cl.
struct CheckedFollow {
    void enqueue(Batch& batch, const Spec& spec, float tolerance) const;

    const frames::Frame& earlier;
    const frames::Frame& later;
    const lists::CornerList& from;
    int most; ///< An upper bound on the count of `from`.
    const lists::CornerList& to;
    bool appends;
    View mask;
    View guesses;
};

} // namespace cv::oclfeat::flow
