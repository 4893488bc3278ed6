// SPDX-License-Identifier: Apache-2.0
// The tracking calls beside their definitions.
#pragma once

#include "reference_tracking.hpp"

#include <map>

namespace opencv_test {

std::string describe(const FlowParams& p);

//! Most lie within a window of an edge, on either side of it; some are whole.
Points aroundTheEdges(Size size, Size window, int count);

//! `guesses` are used with OPTFLOW_USE_INITIAL_FLOW.
Flow flowOf(InputArray earlier, InputArray later, const Points& starts, const FlowParams& p = {},
            const Points& guesses = {}, Function Operation::*whose = &Operation::ours);

//! Every bit agrees.
AssertionResult sameFlow(const Flow& expected, const Flow& actual);

//! These settings without anchors and the stereo search, which no public call offers.
TrackerParams composable(TrackerParams p = {});

//! The manual's definition of FeatureTracker, composed from the public calls on Mat. It is exact
//! for composable settings; anchors and the stereo search come from their references.
class DefinedTracker {
public:
    explicit DefinedTracker(const TrackerParams& parameters) : params(parameters) {}

    //! Only `left` may not be empty.
    Tracks track(const Mat& left, const Mat& right = Mat(), const Mat& mask = Mat(),
                 const Points& predicted = {});
    void drop(const std::vector<int64>& ids);
    std::vector<int64> add(const Points& points);
    //! Goes on from the library's answer to the last frame, so that differences do not add up.
    void adopt(const Tracks& actual);

    TrackerParams params;
    Tracks tracks;

private:
    Mat prepared(const Mat& image) const;
    Points followed(const Mat& from, const Mat& to, Points predicted, int maxLevel) const;
    Points matched(const Mat& left, const Mat& right) const;
    Points detected(const Mat& image, const Mat& mask, int shortfall) const;

    Mat last;
    int64 nextId = 0;
    std::map<int64, DefinedAnchor> anchors;
};

//! One frame on the path that this memory stands for, which is checked. `right` may be empty.
Tracks tracksOf(FeatureTracker& tracker, Memory path, const Mat& left, const Mat& right = Mat(),
                InputArray mask = noArray(), InputArray predicted = noArray());

//! A tracker whose every frame must equal, bit for bit, that of a twin that stays on the CPU.
class TwinTrackers {
public:
    explicit TwinTrackers(const TrackerParams& p = {});

    Tracks track(Memory path, const Mat& left, const Mat& right = Mat(), const Mat& mask = Mat(),
                 const Points& predicted = {}) const;
    std::vector<int64> add(InputArray points) const;
    void drop(const std::vector<int64>& ids) const;
    void setParams(const TrackerParams& p) const;

    Ptr<FeatureTracker> tested;
    Ptr<FeatureTracker> onCpu;
};

inline bool isAnchored(const Track& track)
{
    return track.quality < 1;
}

//! Between the centres of its outer pixels.
bool isInside(const Mat& image, Point2f at);

Points pointsOf(const Tracks& tracks);

} // namespace opencv_test
