// SPDX-License-Identifier: Apache-2.0
// The stored format of FeatureTracker::Params; see call/stored.hpp.
#pragma once

#include "detectors/grid/params.hpp"
#include "flow/flow.hpp"
#include "flow/settings.hpp"

#include <opencv2/oclfeat/tracking.hpp>

namespace cv::oclfeat::tracker {

constexpr const char* FEATURE_TRACKER = "FeatureTracker";

struct StoredTracker {
    using Settings = FeatureTracker::Params;
    static constexpr const char* NAME = FEATURE_TRACKER;

    static void check(const Settings& params)
    {
        checkRange(NAME, "maxTracks", params.maxTracks, 0, MAX_TRACKS);
        detectors::StoredGrid::check(params.detector);
        checkRange(NAME, "detector.threshold", params.detector.threshold, 0, UCHAR_MAX);
        checkRange(NAME, "equalization", params.equalization, EQUALIZE_NONE, EQUALIZE_CLAHE);
        histogram::ClaheSettings{params.clipLimit, params.claheTiles}.check(NAME, "claheTiles");
        flow::checkSettings(NAME, params.winSize, params.maxLevel, params.criteria,
                            params.minEigThreshold);
        OCLFEAT_REQUIRE(NAME, !std::isnan(params.backwardTolerance),
                        "backwardTolerance is NaN; use a length in pixels, or -1 for no check");
        checkDistance(NAME, "mergeDistance", params.mergeDistance);
        checkRange(NAME, "subPixWindow", params.subPixWindow, 0, MAX_WINDOW_SIZE / 2);
        checkRange(NAME, "maxDisparity", params.maxDisparity, 0, MAX_IMAGE_SIDE);
    }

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
        visit("normalize", params.normalize);
        visit("anchor", params.anchor);
        visit("maxDisparity", params.maxDisparity);
        visit("rectified", params.rectified);
        visit("detector", params.detector, detectors::StoredGrid());
    }
};

} // namespace cv::oclfeat::tracker
