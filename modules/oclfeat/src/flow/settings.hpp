// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <opencv2/core.hpp>

namespace cv::oclfeat::flow {

/// Throws for settings that Lucas-Kanade cannot take.
void checkSettings(const char* function, Size winSize, int maxLevel, TermCriteria criteria,
                   double minEigThreshold);

} // namespace cv::oclfeat::flow
