// SPDX-License-Identifier: Apache-2.0
// What FeatureTracker does to frames of one size. Both paths work by this plan, so they agree.
#pragma once

#include "corners/sub_pixel.hpp"
#include "detectors/grid/layout.hpp"
#include "flow/flow.hpp"
#include "tracker/params.hpp"

#include <optional>

namespace cv::oclfeat::tracker {

struct Plan {
    /// Refuses a size that does not suit the parameters. `liveTracks` may exceed maxTracks, if that
    /// was lowered.
    Plan(const FeatureTracker::Params& parameters, Size frameSize, int liveTracks);

    FeatureTracker::Params params;
    Size size;
    int capacity; ///< The most tracks that there can be.
    flow::Spec flow;
    detectors::GridLayout grid;
    bool detectorHasOwnLevels; ///< Otherwise it looks at the first few of the frame's.
    frames::Spec frame;
    std::optional<corners::SubPixelSpec> subPixel;
};

} // namespace cv::oclfeat::tracker
