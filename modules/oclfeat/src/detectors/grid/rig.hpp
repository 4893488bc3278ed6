// SPDX-License-Identifier: Apache-2.0
// GridDetector's working space for one list of cameras, and the steps of a call on either path.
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
    /// Returns the caller's array of lists, one per camera. It is called only once nothing can
    /// fail.
    using Results = std::function<std::vector<KeyPoint>*()>;

    /// Throws if an image has too many pixels or cells.
    Rig(const GridDetector::Params& params, const std::vector<Inputs>& inputs);

    /// Whether the images have the sizes and depths that this was made for.
    bool takes(const std::vector<Inputs>& inputs) const;

    /// Whether the last camera's image is large enough to hold a corner.
    bool usesLastCamera() const
    {
        return !cameras_.empty() && cameras_.back().index + 1 == formats_.size();
    }

    void detectOnCpu(const std::vector<Inputs>& inputs, const Results& results);
    /// Runs all cameras in one batch, with one wait.
    void detectOnDevice(const std::vector<Inputs>& inputs, const Results& results);

    // The two paths of detectAndCompute, for a single camera whose image can hold a corner.
    void describeOnCpu(const Inputs& inputs, bool areGiven,
                       const descriptors::DescriptorOutput& output,
                       std::vector<KeyPoint>& keypoints);
    void describeOnDevice(const Inputs& inputs, bool areGiven,
                          const descriptors::DescriptorOutput& output,
                          std::vector<KeyPoint>& keypoints);

    /// Whether the last camera's levels are available. They may not be after a failed call.
    bool hasLevels() const { return usesLastCamera() && (areLevelsOnHost_ || levelsOnDevice_); }
    void getLevels(Call& call, OutputArrayOfArrays levels) const;

    CallMutex calls; ///< Keeps getLevels from running during a call that has leased this rig.

private:
    struct OnDevice;

    /// A camera whose image is large enough to hold a corner.
    struct Camera {
        size_t index; ///< Its position among the inputs.
        GridLayout layout;
        frames::HostFrame onHost{};
    };

    const std::vector<Mat>& loadOnCpu(Camera& camera, const Inputs& inputs);
    Pool<OnDevice>::Lease leaseDevice();
    std::vector<frames::Frame> loadOnDevice(Batch& batch, OnDevice& space,
                                            const std::vector<Inputs>& inputs,
                                            std::vector<View>& masks);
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
