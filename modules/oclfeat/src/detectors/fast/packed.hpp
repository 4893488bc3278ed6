// SPDX-License-Identifier: Apache-2.0
// FAST's list as the device wrote it. The Python package makes its arrays straight from that, since
// a vector of KeyPoint on the way would take longer than the device needs to find them.
#pragma once

#include "shared/maxima.h"

#include <opencv2/oclfeat/detectors.hpp>

namespace cv::oclfeat::detectors {

inline KeyPoint fastKeypoint(Point at, float response)
{
    return {Point2f(at), 7, -1, response};
}

struct Unpack {
    KeyPoint operator()(shared::ScoredPixel corner) const
    {
        return fastKeypoint({colOf(corner), rowOf(corner)}, static_cast<float>(scoreOf(corner)));
    }
};

/// Corners in the memory that they were downloaded to, which is working space.
struct PackedCorners {
    Mat memory;
    const shared::ScoredPixel* first = nullptr;
    int count = 0;
};

// These are FAST and Feature2D::detect. If `packed` is not null, and the device ran FAST without a
// mask, the corners go there and `keypoints` is left as it was.
void fast(InputArray image, std::vector<KeyPoint>& keypoints, int threshold, bool suppresses,
          int arcLength, PackedCorners* packed);
void detect(Feature2D& detector, InputArray image, std::vector<KeyPoint>& keypoints,
            InputArray mask, PackedCorners* packed);

} // namespace cv::oclfeat::detectors
