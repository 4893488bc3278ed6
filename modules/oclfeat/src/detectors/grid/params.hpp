// SPDX-License-Identifier: Apache-2.0
// Checks, saves and loads GridDetector::Params.
#pragma once

#include <opencv2/oclfeat/detectors.hpp>

namespace cv::oclfeat::detectors {

void checkParams(const GridDetector::Params& params);

void writeParams(FileStorage& storage, const GridDetector::Params& params);

/// `params` with each value that the node has; not yet checked.
GridDetector::Params readParams(const FileNode& node, GridDetector::Params params);

} // namespace cv::oclfeat::detectors
