// SPDX-License-Identifier: Apache-2.0
// Checks, saves and loads FeatureTracker::Params.
#pragma once

#include <opencv2/oclfeat/tracking.hpp>

namespace cv::oclfeat::tracker {

constexpr const char* FEATURE_TRACKER = "FeatureTracker";

void checkParams(const FeatureTracker::Params& params);

void writeParams(FileStorage& storage, const FeatureTracker::Params& params);

/// `params` with each value that the node has; not yet checked.
FeatureTracker::Params readParams(const FileNode& node, FeatureTracker::Params params);

} // namespace cv::oclfeat::tracker
