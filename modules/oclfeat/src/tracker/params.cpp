// SPDX-License-Identifier: Apache-2.0
#include "tracker/params.hpp"

#include "call/stored.hpp"
#include "detectors/grid/params.hpp"
#include "flow/flow.hpp"
#include "histogram/histogram.hpp"

#include <opencv2/oclfeat/limits.hpp>

namespace cv::oclfeat::tracker {
namespace {

using Params = FeatureTracker::Params;

/// The stored format, with the detector's own as a map under DETECTOR_KEY. Keys are never renamed
/// or given another meaning.
template <typename SomeParams, typename Visit>
void forEachKey(SomeParams& params, const Visit& visit)
{
    visit("maxTracks", params.maxTracks);
    visit("equalization", params.equalization);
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
}

constexpr const char* DETECTOR_KEY = "detector";

} // namespace

void checkParams(const Params& params)
{
    constexpr const char* name = FEATURE_TRACKER;
    checkRange(name, "maxTracks", params.maxTracks, 1, MAX_TRACKS);
    detectors::checkParams(params.detector);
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

void writeParams(FileStorage& storage, const Params& params)
{
    forEachKey(params, writerTo(storage));
    storage << DETECTOR_KEY << "{";
    detectors::writeParams(storage, params.detector);
    storage << "}";
}

Params readParams(const FileNode& node, Params params)
{
    forEachKey(params, readerOf(FEATURE_TRACKER, node));
    if (const FileNode detector = node[DETECTOR_KEY]; !detector.empty())
        params.detector = detectors::readParams(detector, params.detector);
    return params;
}

} // namespace cv::oclfeat::tracker
