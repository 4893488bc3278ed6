// SPDX-License-Identifier: Apache-2.0
// What the tracker does to one point on the CPU, besides following it.
#pragma once

#include "shared/anchor.h"

#include <opencv2/core.hpp>

namespace cv::oclfeat::tracker {

/// Moves `end`, where a track was followed to from `start`, and returns the track's quality. A
/// track without an anchor first takes one from the earlier image.
float alignToAnchor(Point2f& end, Point2f start, const Mat& earlier, const Mat& later,
                    shared::Anchor& anchor);

struct Match {
    int disparity;
    float score; ///< See shared::matchScore.
};

/// Returns the least disparity below `count` at which the right image, leftwards from `first`,
/// correlates best with the left one at `centre`.
Match bestMatch(const Mat& left, Point centre, const Mat& right, Point first, int count);

} // namespace cv::oclfeat::tracker
