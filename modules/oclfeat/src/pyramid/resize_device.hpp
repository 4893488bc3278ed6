// SPDX-License-Identifier: Apache-2.0
// A chain of bit-exact cv::resize calls with INTER_LINEAR_EXACT, to shrink CV_8UC1 or CV_16UC1.
#pragma once

#include "device/batch.hpp"

#include <vector>

namespace cv::oclfeat::pyramid {

class DeviceResizer {
public:
    /// Plans to fill each level from the one before it. All but the first must lie in one buffer,
    /// and every side must be at least 2. For `isMask`, see Layout.
    DeviceResizer(const std::vector<View>& levels, bool isMask);

    /// Queues the launches for the planned levels. The first may be any image of the planned size.
    void run(Batch& batch, const std::vector<View>& levels) const;

private:
    /// One launch, which computes levels source + 1 to last.
    struct Launch {
        int source;
        int last;
        Size tiles;
    };

    bool isMask_;
    std::vector<Launch> launches_;
    Buffer tables_;
};

} // namespace cv::oclfeat::pyramid
