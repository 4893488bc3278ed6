// SPDX-License-Identifier: Apache-2.0
#include "detectors/grid/params.hpp"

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

bool isWhole(const FileNode& node)
{
    return node.isInt() || (node.isReal() && std::abs(node.real()) <= INT_MAX &&
                            node.real() == std::trunc(node.real()));
}

template <typename T>
void readValue(const char* key, const FileNode& node, T& value)
{
    if constexpr (std::is_same_v<T, Size>) {
        OCLFEAT_REQUIRE(GRID_DETECTOR,
                        node.isSeq() && node.size() == 2 && isWhole(node[0]) && isWhole(node[1]),
                        "the stored %s is not a size; write it as [width, height]", key);
        value = {static_cast<int>(node[0]), static_cast<int>(node[1])};
    } else if constexpr (std::is_floating_point_v<T>) {
        OCLFEAT_REQUIRE(GRID_DETECTOR, node.isInt() || node.isReal(),
                        "the stored %s is not a number", key);
        value = static_cast<T>(node);
    } else {
        OCLFEAT_REQUIRE(GRID_DETECTOR, isWhole(node), "the stored %s is not a whole number", key);
        if constexpr (!std::is_same_v<T, int>) // Before it becomes an enum or a bool.
            checkRange(GRID_DETECTOR, key, node, 0, std::is_enum_v<T> ? 2 : 1);
        value = static_cast<T>(static_cast<int>(node));
    }
}

void checkDistance(const char* name, float value)
{
    OCLFEAT_REQUIRE(GRID_DETECTOR, value >= 0 && std::isfinite(value),
                    "%s is %g; use a finite number from 0", name, value);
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
    checkDistance("trackRadius", params.trackRadius);
    check("maxFeatures", params.maxFeatures, 0);
    checkDistance("minDistance", params.minDistance);
}

void writeParams(FileStorage& storage, const Params& params)
{
    forEachKey(params, [&](const char* key, auto value) {
        if constexpr (std::is_enum_v<decltype(value)> || std::is_same_v<decltype(value), bool>)
            storage << key << static_cast<int>(value);
        else
            storage << key << value;
    });
}

Params readParams(const FileNode& node, Params params)
{
    OCLFEAT_REQUIRE(GRID_DETECTOR, node.isMap(),
                    "the node to read is not a map; give the one that write() filled");
    forEachKey(params, [&](const char* key, auto& value) {
        if (const FileNode stored = node[key]; !stored.empty())
            readValue(key, stored, value);
    });
    return params;
}

} // namespace cv::oclfeat::detectors
