// SPDX-License-Identifier: Apache-2.0
// The stored format of GridDetector::Params; see call/stored.hpp.
#pragma once

#include "call/stored.hpp"
#include "detectors/grid/layout.hpp"

namespace cv::oclfeat::detectors {

struct StoredGrid {
    using Settings = GridDetector::Params;
    static constexpr const char* NAME = GRID_DETECTOR;

    static void check(const Settings& params)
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

    template <typename Params, typename Visit>
    static void forEachKey(Params& params, Visit& visit)
    {
        visit("threshold", params.threshold);
        visit("fallbackThreshold", params.fallbackThreshold);
        visit("arcLength", params.arcLength);
        visit("ties", params.ties, ValueNames{"TIES_DROP", "TIES_KEEP", "TIES_FIRST"});
        visit("response", params.response,
              ValueNames{"RESPONSE_FAST", "RESPONSE_MIN_EIGEN", "RESPONSE_HARRIS"});
        visit("blockSize", params.blockSize);
        visit("levels", params.levels);
        visit("scaleFactor", params.scaleFactor);
        visit("cellSize", params.cellSize);
        visit("gridPerLevel", params.gridPerLevel);
        visit("perCell", params.perCell);
        visit("margin", params.margin);
        visit("trackRadius", params.trackRadius);
        visit("maxFeatures", params.maxFeatures);
        visit("minDistance", params.minDistance);
        visit("levelQuotas", params.levelQuotas);
    }
};

} // namespace cv::oclfeat::detectors
