// SPDX-License-Identifier: Apache-2.0
// Corner lists on the device, and the stages that sort them and thin them out.
#pragma once

#include "device/list.hpp"
#include "device/tuning.hpp"
#include "lists/spacing.hpp"
#include "shared/corner.h"

#include <optional>

namespace cv::oclfeat::lists {

using CornerList = device::List<shared::Corner>;
using SortShape = device::ListTraits::Sort;

/// Returns a one-column view of the positions of the list's first `count` corners.
inline View positionsOf(const CornerList& list, int count)
{
    return list.column(count, CV_32FC2, offsetof(shared::Corner, x));
}

/// Writes all of `first` to `to`, then as much of `second` as keeps the count within `limit`.
/// Corners from `second` get the key of a gap.
void join(Batch& batch, const CornerList& first, const CornerList& second, int limit,
          const CornerList& to);

/// The distance rule of lists/spacing.hpp as a stage on the device, with its working space.
class DeviceSpacer {
public:
    /// See Spacing. `map` is optional; it must hold mapWords() words, all 0 before each run.
    DeviceSpacer(Size image, double minDistance, int most, const Buffer& map = {});

    /// Returns the size of a bit map that speeds up corners on whole pixels, or 0 if none helps.
    static int mapWords(Size image, double minDistance, int most);

    /// Queues the rule, which visits the corners of `from` in order and skips gaps.
    void run(Batch& batch, const CornerList& from, const CornerList& to) const;

private:
    Spacing spacing_;
    Size image_;
    bool hasMap_;
    Buffer taken_;
    int testedEach_ = 1; ///< Corners that a work-item tests in each step.
};

/// A list and a spare of the same capacity. A stage writes into the spare, and the two are swapped.
class DeviceCorners {
public:
    /// Prepares to choose up to `wanted` corners of an image. A distance of 0 disables the distance
    /// rule. `map` is as for DeviceSpacer.
    DeviceCorners(int64 capacity, Size image, double minDistance, int wanted,
                  const Buffer& map = {});

    /// Sorts `list`, strongest first, drops its gaps, applies the distance rule, and keeps at most
    /// `wanted` corners. `most` is an upper bound on the list's count.
    const CornerList& choose(Batch& batch, int most,
                             const SortShape& shape = device::listTraits().sort);

    CornerList list;
    CornerList spare;

private:
    void sort(Batch& batch, int most, int limit, const SortShape& shape);

    int wanted_;
    std::optional<DeviceSpacer> spacer_; ///< Empty if the distance is 0.
};

} // namespace cv::oclfeat::lists
