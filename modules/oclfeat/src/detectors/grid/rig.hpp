// SPDX-License-Identifier: Apache-2.0
// GridDetector's working space for one list of cameras, and a call's way through either path.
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

class Rig {
public:
    /// Gives the first of the caller's lists, one for each camera. It is called once nothing can
    /// fail.
    using Results = std::function<std::vector<KeyPoint>*()>;

    /// Refuses an image beyond the limits.
    Rig(const GridDetector::Params& params, const std::vector<Inputs>& inputs);

    /// Whether the images have the sizes and depths that this was made for.
    bool takes(const std::vector<Inputs>& inputs) const;

    /// Whether the last camera's image is large enough to hold a corner.
    bool usesLastCamera() const
    {
        return !cameras_.empty() && cameras_.back().index + 1 == formats_.size();
    }

    void detectOnCpu(const std::vector<Inputs>& inputs, const Results& results);
    /// All cameras share one wait.
    void detectOnDevice(const std::vector<Inputs>& inputs, const Results& results);

    // detectAndCompute, for one camera that is in use.
    void describeOnCpu(const Inputs& inputs, bool areGiven,
                       const descriptors::DescriptorOutput& output,
                       std::vector<KeyPoint>& keypoints);
    void describeOnDevice(const Inputs& inputs, bool areGiven,
                          const descriptors::DescriptorOutput& output,
                          std::vector<KeyPoint>& keypoints);

    /// Of the last camera. There are none if the last call failed.
    bool hasLevels() const { return usesLastCamera() && (areLevelsOnHost_ || levelsOnDevice_); }
    void getLevels(Call& call, OutputArrayOfArrays levels) const;

    CallMutex calls; ///< Keeps getLevels apart from the call that has leased this.

private:
    struct OnDevice;

    /// One whose image can hold a corner.
    struct Camera {
        size_t index; ///< Among the inputs.
        GridLayout layout;
        frames::HostFrame onHost{};
    };

    /// A camera's images on the device.
    struct Loaded {
        frames::Frame frame;
        device::View mask;
    };

    const std::vector<Mat>& loadOnCpu(Camera& camera, const Inputs& inputs);
    Pool<OnDevice>::Lease leaseDevice();
    std::vector<Loaded> loadOnDevice(device::Batch& batch, OnDevice& space,
                                     const std::vector<Inputs>& inputs);
    void deliver(const Results& results,
                 const std::function<void(size_t camera, std::vector<KeyPoint>&)>& fill) const;

    std::vector<std::pair<Size, int>> formats_;
    std::vector<Camera> cameras_;
    Pool<OnDevice> onDevice_;
    // Where the last call left its levels.
    bool areLevelsOnHost_ = false;
    std::shared_ptr<const OnDevice> levelsOnDevice_;
};

} // namespace cv::oclfeat::detectors
