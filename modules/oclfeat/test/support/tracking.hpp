// SPDX-License-Identifier: Apache-2.0
// The tracking calls beside their definitions.
#pragma once

#include "checks.hpp"

namespace opencv_test {

std::string describe(const FlowParams& p);

struct Flow {
    Points ends;
    std::vector<uchar> status;
    std::vector<float> errors;
};

//! `guesses` are used with OPTFLOW_USE_INITIAL_FLOW.
Flow flowOf(InputArray earlier, InputArray later, const Points& starts, const FlowParams& p = {},
            const Points& guesses = {}, Function Operation::*whose = &Operation::ours);

//! Every bit agrees.
AssertionResult sameFlow(const Flow& expected, const Flow& actual);

//! The manual's definition of FeatureTracker, composed from the public calls on Mat.
class DefinedTracker {
public:
    explicit DefinedTracker(const TrackerParams& parameters) : params(parameters) {}

    //! Only `left` may not be empty.
    Tracks track(const Mat& left, const Mat& right = Mat(), const Mat& mask = Mat(),
                 const Points& predicted = {});
    void drop(const std::vector<int64>& ids);

    TrackerParams params;
    Tracks tracks;

private:
    Mat prepared(const Mat& image) const;
    Points followed(const Mat& from, const Mat& to, Points predicted, const Mat& mask) const;
    Points detected(const Mat& image, const Mat& mask, int shortfall) const;
    Points positions() const;

    Mat last;
    int64 nextId = 0;
};

//! One frame on the path that this memory stands for, which is checked. `right` may be empty.
Tracks tracksOf(oclfeat::FeatureTracker& tracker, Memory path, const Mat& left,
                const Mat& right = Mat(), InputArray mask = noArray(),
                InputArray predicted = noArray());

} // namespace opencv_test
