// SPDX-License-Identifier: Apache-2.0
#include "detectors/grid/params.hpp"

#include "call/stored.hpp"
#include "detectors/grid/layout.hpp"

#include <opencv2/oclfeat/limits.hpp>

namespace cv::oclfeat::detectors {
namespace {

using Params = GridDetector::Params;

/// The stored format. Keys are never renamed or given another meaning.
template <typename SomeParams, typename Visit>
void forEachKey(SomeParams& params, const Visit& visit)
{
    visit("threshold", params.threshold);
    visit("fallbackThreshold", params.fallbackThreshold);
    visit("arcLength", params.arcLength);
    visit("ties", params.ties);
    visit("response", params.response);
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
}

} // namespace

void checkParams(const Params& params)
{
    const auto check = [](const char* name, int value, int lowest, int highest = INT_MAX) {
        checkRange(GRID_DETECTOR, name, value, lowest, highest);
    };
    check("threshold", params.threshold, 0, USHRT_MAX);
    check("fallbackThreshold", params.fallbackThreshold, 0, params.threshold);
    check("arcLength", params.arcLength, 9, 12);
    check("ties", params.ties, TIES_DROP, TIES_FIRST);
    check("response", params.response, RESPONSE_FAST, RESPONSE_HARRIS);
    check("blockSize", params.blockSize, 1, MAX_BLOCK_SIZE);
    check("levels", params.levels, 1, MAX_LEVELS);
    OCLFEAT_REQUIRE(GRID_DETECTOR, params.scaleFactor > 1 && std::isfinite(params.scaleFactor),
                    "scaleFactor is %g; use a finite number above 1", params.scaleFactor);
    check("cellSize.width", params.cellSize.width, 1);
    check("cellSize.height", params.cellSize.height, 1);
    check("perCell", params.perCell, 1);
    check("margin", params.margin, 0);
    checkDistance(GRID_DETECTOR, "trackRadius", params.trackRadius);
    check("maxFeatures", params.maxFeatures, 0);
    checkDistance(GRID_DETECTOR, "minDistance", params.minDistance);
}

void writeParams(FileStorage& storage, const Params& params)
{
    forEachKey(params, writerTo(storage));
}

Params readParams(const FileNode& node, Params params)
{
    forEachKey(params, readerOf(GRID_DETECTOR, node));
    return params;
}

} // namespace cv::oclfeat::detectors
