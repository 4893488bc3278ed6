// SPDX-License-Identifier: Apache-2.0
// GridDetector's working space for one image size and depth, and the steps of a call on either
// path.
#pragma once

#include "call/dispatch.hpp"
#include "call/pool.hpp"
#include "descriptors/descriptors.hpp"
#include "detectors/grid/grid.hpp"

#include <functional>

namespace cv::oclfeat::detectors {

/// One camera's checked arguments. Any of them may be empty.
struct Inputs {
    Input image;
    Input mask;
    Input tracked;
};

class Camera {
public:
    /// Returns the caller's array of lists, one per image. It is called only once nothing can fail.
    using Results = std::function<std::vector<KeyPoint>*()>;

    explicit Camera(GridLayout frameLayout) : layout(std::move(frameLayout)) {}

    std::vector<KeyPoint> detectOnCpu(const Inputs& inputs);
    /// Runs all cameras in one batch, with one wait. A null camera gets an empty list.
    static void detectOnDevice(const std::vector<Camera*>& cameras,
                               const std::vector<Inputs>& inputs, const Results& results);

    // The two paths of detectAndCompute.
    void describeOnCpu(const Inputs& inputs, bool areGiven,
                       const descriptors::DescriptorOutput& output,
                       std::vector<KeyPoint>& keypoints);
    void describeOnDevice(const Inputs& inputs, bool areGiven,
                          const descriptors::DescriptorOutput& output,
                          std::vector<KeyPoint>& keypoints);

    /// Whether the last image's levels are available. They may not be after a failed call.
    bool hasLevels() const { return areLevelsOnHost_ || levelsOnDevice_; }
    void getLevels(Call& call, OutputArrayOfArrays levels) const;

    const GridLayout layout;
    CallMutex calls; ///< Keeps getLevels from running during a call that has leased this camera.

private:
    struct OnDevice;
    struct Loaded;

    void loadOnCpu(const Inputs& inputs);
    Loaded loadOnDevice(Batch& batch, const Inputs& inputs);

    frames::HostFrame onHost_;
    Pool<OnDevice> onDevice_;
    // Where the last call left its levels.
    bool areLevelsOnHost_ = false;
    std::shared_ptr<const OnDevice> levelsOnDevice_;
};

} // namespace cv::oclfeat::detectors
