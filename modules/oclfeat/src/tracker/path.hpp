// SPDX-License-Identifier: Apache-2.0
// A frame's way through the device or through the CPU. Ids and ages stay with the tracker.
#pragma once

#include "tracker/plan.hpp"

#include <memory>

namespace cv::oclfeat::tracker {

/// All but `left` may be empty.
struct Inputs {
    Input left;
    Input right;
    Input mask;
    Input predicted;
};

/// A track of the new frame.
struct Step {
    int from; ///< Its place among the last frame's; negative if it is new.
    Point2f point;
    Point2f right;
};

/// Holds the last image that it ran, as it was tracked: grey and equalised.
class Path {
public:
    explicit Path(std::shared_ptr<const Plan> itsPlan) : plan(std::move(itsPlan)) {}
    Path(const Path&) = delete;
    Path& operator=(const Path&) = delete;
    virtual ~Path() = default;

    /// Whether it can run a frame of this plan now.
    virtual bool serves(const Plan& wanted) const { return plan.get() == &wanted; }

    /// Declines if the device cannot give it.
    virtual Mat lastImage() const = 0;

    /// Takes over from another path.
    virtual void adopt(const Mat& image) = 0;

    /// `live` is this path's last result, perhaps less some, or any list after adopt(). If it is
    /// empty, the predictions are not read. The last image stays.
    virtual std::vector<Step> run(const Inputs& inputs, const std::vector<Point2f>& live) = 0;

    /// Makes the frame that was just run the last.
    virtual void advance() = 0;

    const std::shared_ptr<const Plan> plan;
};

std::shared_ptr<Path> makeCpuPath(const std::shared_ptr<const Plan>& plan);

/// Declines a plan that the device does not take.
std::shared_ptr<Path> makeDevicePath(const std::shared_ptr<const Plan>& plan);

} // namespace cv::oclfeat::tracker
