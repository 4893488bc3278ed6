// SPDX-License-Identifier: Apache-2.0
// All that a FeatureTracker holds but its settings, for the Python package's pickles.
#pragma once

#include <opencv2/oclfeat/tracking.hpp>

namespace cv::oclfeat::tracker {

struct CameraState {
    Size size; ///< Of the last frame.
    Mat image; ///< That frame, grey and equalised; empty if it was too small to track in.
    std::vector<Track> tracks;
    // The fields of shared::Anchor, with a row for each track. One without an anchor has zeros.
    Mat credits;
    Mat shapes;
    Mat patches;
};

struct State {
    int64 nextId;
    std::vector<CameraState> cameras;
};

/// Throws if the last frames cannot be read back from the device.
State stateOf(FeatureTracker& tracker);

/// Makes a tracker go on as the state's own would, on any path. A damaged state throws.
void resume(FeatureTracker& tracker, const State& state);

} // namespace cv::oclfeat::tracker
