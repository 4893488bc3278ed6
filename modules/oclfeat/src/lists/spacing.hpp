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

/// Whether those bins would hold so many each that searching from every pixel is no longer linear.
bool wouldCrowdBins(Size image, double distance, int points);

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
    /// As for Spacing. With a distance of 0 it takes every point, at no cost.
    Spacer(Size image, double minDistance, int most)
        : spacing_(image, minDistance, most), heads_(minDistance > 0 ? spacing_.bins.lists : 0)
    {
    }

    /// Whether the point is taken.
    bool offer(Point2f at);

private:
    Spacing spacing_;
    std::vector<int> heads_;
    std::vector<shared::BinnedPoint> taken_;
};

} // namespace cv::oclfeat::lists
