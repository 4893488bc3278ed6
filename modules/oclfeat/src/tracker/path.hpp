// SPDX-License-Identifier: Apache-2.0
// The interface of the tracker's device and CPU paths. Ids and ages stay with the tracker.
#pragma once

#include "tracker/plan.hpp"

#include <memory>

namespace cv::oclfeat::tracker {

/// One frame's checked arguments. All but `left` may be empty.
struct Inputs {
    Input left;
    Input right;
    Input mask;
    Input predicted;
};

/// A track of the new frame.
struct Step {
    int from; ///< Its index among the last frame's tracks; negative if it is new.
    Point2f point;
    Point2f right;
};

/// Tracks frames on the device or the CPU. It keeps the last image, in grey and equalised.
class Path {
public:
    explicit Path(std::shared_ptr<const Plan> itsPlan) : plan(std::move(itsPlan)) {}
    Path(const Path&) = delete;
    Path& operator=(const Path&) = delete;
    virtual ~Path() = default;

    /// Whether this path can run a frame of the `wanted` plan now.
    virtual bool serves(const Plan& wanted) const { return plan.get() == &wanted; }

    /// Returns the last image. Declines if it cannot be read back from the device.
    virtual Mat lastImage() const = 0;

    /// Takes over from another path, given that path's lastImage().
    virtual void adopt(const Mat& image) = 0;

    /// Tracks a frame, but keeps the last image until advance(). `live` is this path's last result
    /// or a subset of it, or any list after adopt(). If it is empty, predictions are not read.
    virtual std::vector<Step> run(const Inputs& inputs, const std::vector<Point2f>& live) = 0;

    /// Makes the frame that was just run the last image.
    virtual void advance() = 0;

    const std::shared_ptr<const Plan> plan;
};

std::shared_ptr<Path> makeCpuPath(const std::shared_ptr<const Plan>& plan);

/// Declines a plan that the device does not support.
std::shared_ptr<Path> makeDevicePath(const std::shared_ptr<const Plan>& plan);

} // namespace cv::oclfeat::tracker
