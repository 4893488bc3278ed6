// SPDX-License-Identifier: Apache-2.0
#include "detectors/grid/params.hpp"

#include <opencv2/oclfeat/limits.hpp>

namespace cv::oclfeat::detectors {

void StoredGrid::check(const Settings& params)
{
    const auto within = [](const char* name, int value, int lowest, int highest = INT_MAX) {
        checkRange(GRID_DETECTOR, name, value, lowest, highest);
    };
    within("threshold", params.threshold, 0, USHRT_MAX);
    within("fallbackThreshold", params.fallbackThreshold, 0, params.threshold);
    within("arcLength", params.arcLength, 9, 12);
    within("ties", params.ties, TIES_DROP, TIES_FIRST);
    within("response", params.response, RESPONSE_FAST, RESPONSE_HARRIS);
    within("blockSize", params.blockSize, 1, MAX_BLOCK_SIZE);
    within("levels", params.levels, 1, MAX_LEVELS);
    OCLFEAT_REQUIRE(GRID_DETECTOR, params.scaleFactor > 1 && std::isfinite(params.scaleFactor),
                    "scaleFactor is %g; use a finite number above 1", params.scaleFactor);
    within("cellSize.width", params.cellSize.width, 1);
    within("cellSize.height", params.cellSize.height, 1);
    within("perCell", params.perCell, 1);
    within("margin", params.margin, 0);
    checkDistance(GRID_DETECTOR, "trackRadius", params.trackRadius);
    within("maxFeatures", params.maxFeatures, 0);
    checkDistance(GRID_DETECTOR, "minDistance", params.minDistance);
}

} // namespace cv::oclfeat::detectors
