// SPDX-License-Identifier: Apache-2.0
// The greedy *distance rule*: points are visited in order, and each is taken unless it is closer
// than a minimum distance to one that was already taken.
#pragma once

#include "shared/bins.h"
#include "shared/distance.h"

#include <opencv2/core.hpp>

#include <vector>

namespace cv::oclfeat::lists {

/// Sizes bins for up to `points` points, so that any two within `distance` are in adjacent bins.
shared::Bins binsFor(Size image, double distance, int points);

/// Whether those bins would be so full that a search from every pixel is no longer linear in time.
bool wouldCrowdBins(Size image, double distance, int points);

/// Returns the bytes needed for the bins' list heads and points.
size_t bytesOf(shared::Bins bins, int points);

struct Spacing {
    /// Prepares the rule for taking up to `most` points of an image. The distance may be infinite.
    Spacing(Size image, double minDistance, int most);

    shared::Distance distance;
    shared::Bins bins;
    int wanted;
};

/// Applies the rule on the CPU.
class Spacer {
public:
    /// See Spacing. With a distance of 0 it takes every point, at no cost.
    Spacer(Size image, double minDistance, int most);

    /// Takes the point unless it is too close to an earlier one, and returns whether it did.
    bool offer(Point2f at);

private:
    shared::Distance distance_;
    shared::Bins bins_; ///< Twice as wide as the distance, so that the nearest 2x2 hold all rivals.
    std::vector<int> heads_;
    std::vector<shared::BinnedPoint> taken_;
};

} // namespace cv::oclfeat::lists
