// SPDX-License-Identifier: Apache-2.0
// The stored format of GridDetector::Params; see call/stored.hpp.
#pragma once

#include "call/stored.hpp"
#include "detectors/grid/layout.hpp"

namespace cv::oclfeat::detectors {

struct StoredGrid {
    using Settings = GridDetector::Params;
    static constexpr const char* NAME = GRID_DETECTOR;

    static void check(const Settings& params);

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
