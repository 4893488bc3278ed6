// SPDX-License-Identifier: Apache-2.0
#include "tracker/params.hpp"

#include "flow/flow.hpp"
#include "histogram/histogram.hpp"

#include <opencv2/oclfeat/limits.hpp>

namespace cv::oclfeat::tracker {

void StoredTracker::check(const Settings& params)
{
    constexpr const char* name = FEATURE_TRACKER;
    checkRange(name, "maxTracks", params.maxTracks, 1, MAX_TRACKS);
    detectors::StoredGrid::check(params.detector);
    checkRange(name, "detector.threshold", params.detector.threshold, 0, UCHAR_MAX);
    checkRange(name, "equalization", params.equalization, EQUALIZE_NONE, EQUALIZE_CLAHE);
    histogram::ClaheSettings{params.clipLimit, params.claheTiles}.check(name, "claheTiles");
    static_cast<void>(
        flow::Spec(name, params.winSize, params.maxLevel, params.criteria, params.minEigThreshold));
    OCLFEAT_REQUIRE(name, !std::isnan(params.backwardTolerance),
                    "backwardTolerance is NaN; use a length in pixels, or -1 for no check");
    checkDistance(name, "mergeDistance", params.mergeDistance);
    checkRange(name, "subPixWindow", params.subPixWindow, 0, MAX_WINDOW_SIZE / 2);
}

} // namespace cv::oclfeat::tracker
