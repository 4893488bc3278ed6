// SPDX-License-Identifier: Apache-2.0
#include "tracker/plan.hpp"

namespace cv::oclfeat::tracker {
namespace {

/// Sets maxFeatures to maxTracks, to cover any shortfall. Only the device may know the real one.
GridDetector::Params detectorOf(const FeatureTracker::Params& params)
{
    GridDetector::Params detector = params.detector;
    detector.maxFeatures = std::max(params.maxTracks, 1);
    return detector;
}

/// Doubles, so that a caller who adds a few tracks each frame does not cause a new plan each time.
int capacityFor(int maxTracks, int liveTracks)
{
    return liveTracks <= maxTracks ? std::max(maxTracks, 1)
                                   : std::min<int>(2 * liveTracks, MAX_TRACKS);
}

shared::StereoRules stereoRulesOf(const FeatureTracker::Params& params, int levels)
{
    const bool searches = params.maxDisparity > 0;
    const int level = std::min(levels - 1, 1);
    return {searches && params.rectified ? shared::START_FROM_SEARCH : shared::START_IN_PLACE,
            searches && !params.rectified ? 2 : 1, level, params.maxDisparity >> level,
            params.rectified};
}

} // namespace

Plan::Plan(const FeatureTracker::Params& parameters, Size frameSize, int liveTracks)
    : params(parameters), size(frameSize), capacity(capacityFor(params.maxTracks, liveTracks)),
      flow(FEATURE_TRACKER, params.winSize, params.maxLevel, params.criteria,
           params.minEigThreshold, params.normalize),
      flowLevels(flow.levelsFor(size)), stereo(stereoRulesOf(params, flowLevels)),
      grid(detectorOf(params), size, CV_8UC1),
      detectorHasOwnLevels(!grid.pyramid.halves && grid.levels.size() > 1),
      frame{{size, CV_8UC1,
             std::max(flowLevels, detectorHasOwnLevels ? 1 : static_cast<int>(grid.levels.size())),
             2, 1}}
{
    if (grid.cells > 0 && params.maxTracks > int64{grid.cells} * params.detector.perCell)
        grid.openCells();
    if (params.equalization == EQUALIZE_HISTOGRAM)
        frame.equalization.emplace(FEATURE_TRACKER, size);
    if (params.equalization == EQUALIZE_CLAHE)
        frame.equalization.emplace(FEATURE_TRACKER, size, CV_8U,
                                   histogram::ClaheSettings{params.clipLimit, params.claheTiles});
    if (params.subPixWindow > 0)
        subPixel.emplace(FEATURE_TRACKER, "subPixWindow", size,
                         Size(params.subPixWindow, params.subPixWindow), Size(-1, -1),
                         TermCriteria(TermCriteria::COUNT + TermCriteria::EPS, 20, 0.001));
}

} // namespace cv::oclfeat::tracker
