// SPDX-License-Identifier: Apache-2.0
// Launches opencl/pyramid/resize.cl.
#include "pyramid/resize_device.hpp"

#include "device/kernel.hpp"
#include "device/tables.hpp"
#include "shared/resize.h"

namespace cv::oclfeat::pyramid {
namespace {

/// Limits on one launch, since each further level widens the halo computed on the first.
constexpr int MAX_LEVELS_TOGETHER = 8;
constexpr double MAX_SHRINKING_TOGETHER = 3.5;

/// Up to this many pixels, shorter regions spread an image better over the device.
constexpr int SMALL_IMAGE = 1 << 20;
constexpr int SMALL_REGION_ROWS = 36;

/// Pairs of ints: see shared::ResizedAxis.
using Table = std::vector<int>;

/// The columns or the rows of one level.
struct Axis {
    Axis(int from, int to, int one) : length(to)
    {
        // Inverted twice, as OpenCV does: the last bit can decide how a weight rounds.
        const double scale = 1 / (static_cast<double>(to) / from);
        for (int i = 0; i < to; ++i) {
            const double position = std::clamp(scale * (i + 0.5) - 0.5, 0.0, from - 1.0);
            const int first = std::min(cvFloor(position), from - 2);
            taps.insert(taps.end(), {first, cvRound((position - first) * one)});
        }
    }

    int firstTap(int pixel) const { return taps[size_t{2} * pixel]; }

    int length;
    Table taps;
    Table spans;
};

/// Divides the last of these levels into tiles, and the others to match. Returns the longest span.
int divide(Axis* first, Axis* last, int tile)
{
    const int tiles = divUp(last->length, tile);
    int longest = 0;
    for (Axis* axis = last + 1; axis-- != first;) {
        const auto beginOf = [&](int t) {
            return t == 0         ? 0
                   : t == tiles   ? axis->length
                   : axis == last ? t * tile
                                  : axis[1].firstTap(axis[1].spans[size_t{2} * t]);
        };
        axis->spans.clear();
        for (int t = 0; t < tiles; ++t) {
            const int needed =
                axis == last ? 0 : axis[1].firstTap(axis[1].spans[size_t{2} * t + 1] - 1) + 2;
            const int end = std::max(beginOf(t + 1), needed);
            axis->spans.insert(axis->spans.end(), {beginOf(t), end});
            longest = std::max(longest, end - beginOf(t));
        }
        axis->spans.insert(axis->spans.end(), {axis->length, axis->length});
    }
    return longest;
}

/// Calls divide with the largest tile whose spans fit `side`, and returns the number of tiles.
int divideToFit(Axis* first, Axis* last, int side)
{
    int tile = std::max(static_cast<int>(int64{side} * last->length / first->length), 1);
    while (divide(first, last, tile) > side) {
        --tile;
        CV_Assert(tile > 0);
    }
    return divUp(last->length, tile);
}

} // namespace

DeviceResizer::DeviceResizer(const std::vector<View>& levels, bool isMask) : isMask_(isMask)
{
    const int pixelBytes = CV_ELEM_SIZE(levels.front().type);
    const auto made = static_cast<int>(levels.size()) - 1;
    std::vector<Axis> cols; // Element i describes level i + 1.
    std::vector<Axis> rows;
    for (int i = 0; i < made; ++i) {
        cols.emplace_back(levels[i].layout.cols, levels[i + 1].layout.cols, 1 << 8 * pixelBytes);
        rows.emplace_back(levels[i].layout.rows, levels[i + 1].layout.rows, 1 << 8 * pixelBytes);
    }

    for (int first = 0; first < made;) {
        int end = first + 1;
        while (end < std::min(made, first + MAX_LEVELS_TOGETHER) &&
               cols[first].length <= MAX_SHRINKING_TOGETHER * cols[end].length &&
               rows[first].length <= MAX_SHRINKING_TOGETHER * rows[end].length)
            ++end;
        const int regionRows =
            levels[first].size().area() <= SMALL_IMAGE
                ? SMALL_REGION_ROWS
                : shared::RESIZE_REGION_BYTES / shared::RESIZE_REGION_COLS / pixelBytes;
        launches_.push_back({first,
                             end,
                             {divideToFit(&cols[first], &cols[end - 1], shared::RESIZE_REGION_COLS),
                              divideToFit(&rows[first], &rows[end - 1], regionRows)}});
        first = end;
    }

    device::Tables<shared::ResizedLevel> tables(made);
    std::vector<shared::ResizedLevel> heads;
    for (int i = 0; i < made; ++i) {
        const shared::Layout& layout = levels[i + 1].layout;
        heads.push_back({layout.offset,
                         layout.step,
                         {tables.append(cols[i].taps), tables.append(cols[i].spans)},
                         {tables.append(rows[i].taps), tables.append(rows[i].spans)}});
    }
    tables_ = tables.upload(heads);
}

void DeviceResizer::run(Batch& batch, const std::vector<View>& levels) const
{
    const Kernel kernel(programs::resize, "resizeLevels",
                        Defines().source(levels.front().type).set("IS_MASK", isMask_));
    const int size = kernel.parallelGroupSize();
    for (const Launch& launch : launches_)
        kernel.runGroups(batch, launch.tiles.area(), size, levels[launch.source],
                         levels.back().buffer, tables_, launch.source, launch.last,
                         launch.tiles.width);
}

} // namespace cv::oclfeat::pyramid
