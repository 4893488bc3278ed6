// SPDX-License-Identifier: Apache-2.0
// The way to the device for a stream of grey frames.
#pragma once

#include "device/batch.hpp"

namespace cv::oclfeat::device {

/// Pinned memory for one CV_8UC1 frame. A driver copies an ordinary Mat to such memory too, but
/// NVIDIA's takes far longer, above all for a frame that is not in the cache.
class Ramp {
public:
    explicit Ramp(Size size);

    /// A frame that is made here is not copied again.
    Mat& room() { return room_; }

    /// Once for each wait of the batch.
    void upload(Batch& batch, const Mat& frame, const View& to);

private:
    Mat room_;
};

} // namespace cv::oclfeat::device
