// SPDX-License-Identifier: Apache-2.0
// A chain of cv::resize with INTER_LINEAR_EXACT on the device, bit for bit, for shrinking CV_8UC1
// and CV_16UC1.
#pragma once

#include "device/batch.hpp"

#include <vector>

namespace cv::oclfeat::pyramid {

class DeviceResizer {
public:
    /// Plans to fill each level from the one before it. All but the first lie in one buffer, and
    /// every side is at least 2. Layout describes `isMask`.
    DeviceResizer(const std::vector<device::View>& levels, bool isMask);

    /// The same levels, except that the first may be any image of its size.
    void run(device::Batch& batch, const std::vector<device::View>& levels) const;

private:
    /// It makes levels (source, last].
    struct Launch {
        int source;
        int last;
        Size tiles;
    };

    bool isMask_;
    std::vector<Launch> launches_;
    device::Buffer tables_;
};

} // namespace cv::oclfeat::pyramid
