// SPDX-License-Identifier: Apache-2.0
// Builds the tree of opencl/shared/point_tree.h.
#pragma once

#include "shared/point_tree.h"

#include <opencv2/core.hpp>

#include <vector>

namespace cv::oclfeat::lists {

class PointTree {
public:
    /// The points must be finite. There may be none.
    explicit PointTree(std::vector<Point2f> points);

    /// Whether any point is closer to `at` than `radius`, with the squares summed in floats.
    bool hasNear(Point2f at, float radius) const
    {
        return isNearInTree(boxes_.ptr<shared::Box>(), at.x, at.y, radius);
    }

    /// Returns the boxes as one row, ready to upload.
    const Mat& boxes() const { return boxes_; }

private:
    Mat boxes_;
};

} // namespace cv::oclfeat::lists
