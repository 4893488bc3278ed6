// SPDX-License-Identifier: Apache-2.0
// The interface of the tracker's device and CPU paths. Ids and ages stay with the tracker.
#pragma once

#include "shared/anchor.h"
#include "tracker/plan.hpp"

#include <memory>

namespace cv::oclfeat::tracker {

/// One frame's checked arguments. All but `left` may be empty.
struct Inputs {
    /// Returns the same with any UMat mapped, for a thread that does not have the caller's queue.
    Inputs onHost() const
    {
        return {Input(left.host()), Input(right.host()), Input(mask.host()),
                Input(predicted.host())};
    }

    Input left;
    Input right;
    Input mask;
    Input predicted;
};

/// Whether a point lies between the centres of an image's outer pixels, as every track does.
inline bool liesIn(Size image, Point2f at)
{
    return at.x >= 0 && at.y >= 0 && at.x <= static_cast<float>(image.width - 1) &&
           at.y <= static_cast<float>(image.height - 1);
}

/// A track of a frame.
struct Step {
    int from; ///< Its index in the frame before, and that of its anchor; negative if it is new.
    Point2f point;
    Point2f right{NAN, NAN};
    float quality = 1;
};

/// What a path keeps of the last frame.
struct History {
    Mat image;                           ///< Grey and equalised.
    std::vector<shared::Anchor> anchors; ///< Indexed by Step::from; empty if anchors are off.
};

/// One camera's part of a frame.
struct Job {
    Inputs inputs;
    std::vector<Step> live{}; ///< If it is empty, predictions are not read.
    bool isEdited = true;     ///< False if `live` is the path's last result.
    /// Has an image if the path takes over from another, and no more anchors than the capacity.
    History history{};
};

/// Tracks a camera's frames on the device or the CPU. It keeps the last one until advance().
class Path {
public:
    explicit Path(std::shared_ptr<const Plan> itsPlan) : plan(std::move(itsPlan)) {}
    Path(const Path&) = delete;
    Path& operator=(const Path&) = delete;
    virtual ~Path() = default;

    /// Whether this path can run a frame of the `wanted` plan now.
    virtual bool serves(const Plan& wanted) const { return plan.get() == &wanted; }

    /// Declines if it cannot be read back from the device.
    virtual History history() const = 0;

    /// Makes the frame that was just run the last one.
    virtual void advance() = 0;

    const std::shared_ptr<const Plan> plan;
};

class CpuPath : public Path {
public:
    using Path::Path;
    static std::shared_ptr<CpuPath> create(const std::shared_ptr<const Plan>& plan);

    virtual std::vector<Step> run(const Job& job) = 0;
};

class DevicePath : public Path {
public:
    using Path::Path;
    /// Declines a plan that the device does not support.
    static std::shared_ptr<DevicePath> create(const std::shared_ptr<const Plan>& plan);

    virtual void enqueue(Batch& batch, const Job& job) = 0;
    /// Returns the result, after the batch's wait.
    virtual std::vector<Step> finish(Batch& batch, const Job& job) = 0;
};

} // namespace cv::oclfeat::tracker
