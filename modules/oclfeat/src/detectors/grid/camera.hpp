// SPDX-License-Identifier: Apache-2.0
// What GridDetector keeps from one image of a size and type to the next, and a frame's way through
// either path.
#pragma once

#include "call/dispatch.hpp"
#include "descriptors/descriptors.hpp"
#include "detectors/grid/grid.hpp"

#include <memory>

namespace cv::oclfeat::detectors {

struct Frame {
    Input image;
    Input mask;
    Input tracked;
};

class Camera {
public:
    explicit Camera(GridLayout frameLayout);
    Camera(const Camera&) = delete;
    Camera& operator=(const Camera&) = delete;
    ~Camera();

    std::vector<KeyPoint> runOnCpu(const Frame& frame);

    /// detectAndCompute, on each path.
    void describeOnCpu(const Frame& frame, bool areGiven,
                       const descriptors::DescriptorOutput& output,
                       std::vector<KeyPoint>& keypoints);
    void describeOnDevice(const Frame& frame, bool areGiven,
                          const descriptors::DescriptorOutput& output,
                          std::vector<KeyPoint>& keypoints);

    // The device path, step by step, so that several cameras can share one wait.
    void enqueue(device::Batch& batch, const Frame& frame);
    void requestResult(device::Batch& batch);
    /// After the batch's wait. A list that is longer than was guessed waits again.
    void completeResult(device::Batch& batch);
    void makeKeypoints(std::vector<KeyPoint>& keypoints) const;
    /// After a failure, gives up device memory that the driver may have failed to provide.
    void abandonFrame();

    /// Not if the last frame failed.
    bool hasLevels() const { return levels_ != Levels::NONE; }
    /// Copies of them, if it has.
    void getLevels(Call& call, OutputArrayOfArrays levels) const;

    const GridLayout layout;
    CallMutex calls; ///< Keeps getLevels apart from a frame.

private:
    struct OnDevice;
    enum class Levels { NONE, ON_HOST, ON_DEVICE };

    void buildOnCpu(const Frame& frame);
    /// Gives what stands for level 0, and the mask.
    std::pair<device::View, device::View> buildOnDevice(device::Batch& batch, const Frame& frame);

    pyramid::HostPyramid hostPyramid_;
    std::unique_ptr<OnDevice> device_;
    Levels levels_ = Levels::NONE;
};

} // namespace cv::oclfeat::detectors
