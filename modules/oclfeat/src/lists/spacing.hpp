// SPDX-License-Identifier: Apache-2.0
// The greedy distance rule: points are taken in order, and one that is closer than a distance to
// one already taken is passed over.
#pragma once

#include "shared/bins.h"
#include "shared/distance.h"

#include <opencv2/core.hpp>

#include <vector>

namespace cv::oclfeat::lists {

/// Bins for up to `points` points of an image, in which all within `distance` are neighbours.
shared::Bins binsFor(Size image, double distance, int points);

/// Bytes of the bins' heads and points.
size_t bytesOf(shared::Bins bins, int points);

struct Spacing {
    /// For taking up to `most` points of an image. The distance may be infinite.
    Spacing(Size image, double minDistance, int most);

    shared::Distance distance;
    shared::Bins bins;
    int wanted;
};

/// Applies the rule on the CPU.
class Spacer {
public:
    explicit Spacer(const Spacing& spacing) : spacing_(spacing), heads_(spacing.bins.lists) {}

    /// Whether the point is taken. Not to be called once isFull().
    bool offer(Point2f at);

    bool isFull() const { return static_cast<int>(taken_.size()) == spacing_.wanted; }

private:
    Spacing spacing_;
    std::vector<int> heads_;
    std::vector<shared::BinnedPoint> taken_;
};

} // namespace cv::oclfeat::lists
