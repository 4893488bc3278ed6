// SPDX-License-Identifier: Apache-2.0
// GridDetector's working space for one image size and depth, and the steps of a call on either
// path.
#pragma once

#include "call/dispatch.hpp"
#include "call/pool.hpp"
#include "detectors/grid/grid.hpp"
#include "detectors/requests.hpp"

namespace cv::oclfeat::detectors {

class Camera {
public:
    explicit Camera(GridLayout frameLayout) : layout(std::move(frameLayout)) {}

    Features runOnCpu(Task task, const Request& request);
    /// Runs each request on its camera, all with one wait.
    static void runOnDevice(Pool<device::Arena>& arenas, bool merges, Task task,
                            const std::vector<Camera*>& cameras, const Requests& requests);

    /// Whether the last image's levels are available. They may not be after a failed call.
    bool hasLevels() const { return areLevelsOnHost_ || levelsOnDevice_; }
    void getLevels(Call& call, OutputArrayOfArrays levels) const;

    const GridLayout layout;

private:
    struct OnDevice;

    frames::HostFrame onHost_;
    Pool<OnDevice> onDevice_;
    // Where the last call left its levels.
    bool areLevelsOnHost_ = false;
    std::shared_ptr<const OnDevice> levelsOnDevice_;
    bool wasOffloaded_ = false;
};

} // namespace cv::oclfeat::detectors
