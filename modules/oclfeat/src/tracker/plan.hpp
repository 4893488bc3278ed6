// SPDX-License-Identifier: Apache-2.0
// What FeatureTracker does to frames of one size. Both paths use this plan, so they agree.
#pragma once

#include "corners/sub_pixel.hpp"
#include "shared/stereo.h"
#include "tracker/params.hpp"

#include <optional>

namespace cv::oclfeat::tracker {

struct Plan {
    /// Throws if the size does not suit the parameters. `liveTracks` may exceed maxTracks, if that
    /// was lowered or the caller has added tracks.
    Plan(const FeatureTracker::Params& parameters, Size frameSize, int liveTracks);

    FeatureTracker::Params params;
    Size size;
    int capacity; ///< An upper bound on the number of tracks.
    flow::Spec flow;
    int flowLevels;
    shared::StereoRules stereo;
    detectors::GridLayout grid;
    bool detectorHasOwnLevels; ///< If false, the detector uses the frame's first few levels.
    frames::Spec frame;
    std::optional<corners::SubPixelSpec> subPixel;
};

} // namespace cv::oclfeat::tracker
