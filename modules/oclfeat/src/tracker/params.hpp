// SPDX-License-Identifier: Apache-2.0
// The stored format of FeatureTracker::Params; see call/stored.hpp.
#pragma once

#include "detectors/grid/params.hpp"

#include <opencv2/oclfeat/tracking.hpp>

namespace cv::oclfeat::tracker {

constexpr const char* FEATURE_TRACKER = "FeatureTracker";

struct StoredTracker {
    using Settings = FeatureTracker::Params;
    static constexpr const char* NAME = FEATURE_TRACKER;

    static void check(const Settings& params);

    template <typename Params, typename Visit>
    static void forEachKey(Params& params, Visit& visit)
    {
        visit("maxTracks", params.maxTracks);
        visit("equalization", params.equalization,
              ValueNames{"EQUALIZE_NONE", "EQUALIZE_HISTOGRAM", "EQUALIZE_CLAHE"});
        visit("clipLimit", params.clipLimit);
        visit("claheTiles", params.claheTiles);
        visit("winSize", params.winSize);
        visit("maxLevel", params.maxLevel);
        visit("criteriaType", params.criteria.type);
        visit("maxCount", params.criteria.maxCount);
        visit("epsilon", params.criteria.epsilon);
        visit("minEigThreshold", params.minEigThreshold);
        visit("backwardTolerance", params.backwardTolerance);
        visit("mergeDistance", params.mergeDistance);
        visit("subPixWindow", params.subPixWindow);
        visit("detector", params.detector, detectors::StoredGrid());
    }
};

} // namespace cv::oclfeat::tracker
