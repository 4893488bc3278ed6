// SPDX-License-Identifier: Apache-2.0
// FAST on the CPU, for detectors that keep only the best corners.
//
// A corner's score and suppression do not depend on the threshold, and a search is far quicker at
// a high one. So these detectors raise it as soon as they have enough corners above it.
#pragma once

#include "detectors/fast/fast.hpp"

#include <array>
#include <functional>

namespace cv::oclfeat::detectors {

constexpr int FAST_RADIUS = 3;

/// A threshold for each column of an image. No corner is found in a column until it is given one.
class FastThresholds {
public:
    explicit FastThresholds(const Mat& image);

    /// Ignores the columns in which the ring does not fit.
    void set(Range columns, int threshold);

    /// The values have the image's type, and a vector's worth follows them.
    const void* data() const { return values_.data(); }

private:
    int cols_;
    int depth_;
    AutoBuffer<ushort, 1024> values_;
};

struct FastCorner {
    int x;
    int score;
};

/// Takes the corners of row y, of which there is at least one.
using FastSink = std::function<void(int y, const FastCorner* begin, const FastCorner* end)>;

/// Finds the corners of some rows that survive suppression, in raster order and on this thread.
/// `thresholds` replace the rule's. The sink may raise them; a corner is then to be trusted only if
/// its score reaches the thresholds of its own column and of both neighbours.
void scanFast(const Mat& image, FastRule rule, int ties, Range rows,
              const FastThresholds& thresholds, const FastSink& sink);

/// Follows the highest score that a number of a CV_8U image's corners reach.
class ScoreCutoff {
public:
    /// `wanted` must be above 0. The cutoff starts at `least`.
    ScoreCutoff(int64 wanted, int least) : cutoff_(least), surplus_(-wanted) {}

    int value() const { return cutoff_; }

    void add(int score)
    {
        if (score < cutoff_)
            return;
        ++counts_[score];
        ++surplus_;
        while (surplus_ >= counts_[cutoff_])
            surplus_ -= counts_[cutoff_++];
    }

private:
    int cutoff_;
    int64 surplus_; ///< How many more than are wanted reach the cutoff.
    std::array<int, UCHAR_MAX + 1> counts_{};
};

} // namespace cv::oclfeat::detectors
