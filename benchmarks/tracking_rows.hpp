// SPDX-License-Identifier: Apache-2.0
// What --tracking measures: calls that go through a sequence of frames.
#ifndef OCLFEAT_BENCHMARKS_TRACKING_ROWS_HPP
#define OCLFEAT_BENCHMARKS_TRACKING_ROWS_HPP

#include "options.hpp"
#include "workload.hpp"

namespace bench {

/// CV_8UC1 frames of one size, played forth and back without end.
struct Sequence {
    size_t period() const { return 2 * (left.size() - 1); }
    size_t frameAt(size_t step) const
    {
        return std::min(step % period(), period() - step % period());
    }

    std::vector<cv::Mat> left;
    std::vector<cv::Mat> right; ///< Empty, or as many.
};

/// One row in one column. Steps come in order, from 0.
struct Player {
    std::function<void(size_t step)> call;
    std::function<cv::Mat()> answer; ///< The last call's, as a table of floats; it is then wiped.
};

struct TrackingRow {
    std::string name;
    bool needsRight;
    /// Without a call if the row has no such column.
    std::function<Player(const Sequence&, Column)> player;
};

std::vector<TrackingRow> trackingRows();

} // namespace bench

#endif
