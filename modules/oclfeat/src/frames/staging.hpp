// SPDX-License-Identifier: Apache-2.0
// The staging buffer through which a video's frames reach the device.
#pragma once

#include <opencv2/core.hpp>

namespace cv::oclfeat::frames {

/// Pinned memory for one CV_8UC1 frame. A driver copies an ordinary Mat to such memory too, but
/// NVIDIA's takes far longer, above all for a frame that is not in the cache.
class Staging {
public:
    explicit Staging(Size size);

    /// A frame that is made here is not copied again.
    Mat& memory() { return memory_; }

    /// Returns the frame itself if it is pinned, and otherwise a copy that the next call
    /// overwrites.
    const Mat& pinned(const Mat& frame);

private:
    Mat memory_;
};

} // namespace cv::oclfeat::frames
