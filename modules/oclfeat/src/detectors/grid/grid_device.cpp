// SPDX-License-Identifier: Apache-2.0
// Launches opencl/detectors/grid_score.cl and opencl/detectors/grid_select.cl.
#include "detectors/grid/grid_device.hpp"

#include "device/context.hpp"
#include "device/tuning.hpp"
#include "pyramid/reduce.hpp"
#include "pyramid/resize_device.hpp"

#include <cstring>
#include <utility>

namespace cv::oclfeat::detectors {
namespace {

using device::Buffer;
using device::View;

constexpr int KEPT = 256; ///< See opencl/detectors/grid_select.cl.
constexpr int CELL_SPAN = 8;
constexpr int CELL_GROUP = 64;
constexpr int MOST_GUESSED = 1 << 15; ///< Keys downloaded before their number is known.
constexpr size_t LEAST_TRACKS = 1 << 14;

/// GridLevel in opencl/detectors/grid.cl.
struct DeviceLevel {
    int cols, rows, step;
    int imageOffset, scoreOffset;
    int firstTile;
    int firstPixel;
    int firstCell, cellsAcross, cells;
    int colBounds, rowBounds;
    int colPositions, rowPositions;
};

/// Rules in opencl/detectors/grid_select.cl.
struct DeviceRules {
    int threshold, perCell, margin, blockSize, trackCount;
    float trackRadius, scale, k;
};

int appendBounds(const GridAxis& axis, std::vector<int>& tables)
{
    const auto first = static_cast<int>(tables.size());
    for (int cell = 0; cell <= axis.cellCount; ++cell)
        tables.push_back(static_cast<int>(
            std::lower_bound(axis.cells.begin(), axis.cells.end(), cell) - axis.cells.begin()));
    return first;
}

int appendPositions(const GridAxis& axis, std::vector<int>& tables)
{
    const size_t first = tables.size();
    tables.resize(first + axis.positions.size());
    std::memcpy(&tables[first], axis.positions.data(), axis.positions.size() * sizeof(float));
    return static_cast<int>(first);
}

int listCapacity(const GridLayout& layout)
{
    // Unless ties are kept, no two survivors are neighbours.
    int64 most = 0;
    for (const GridLevel& level : layout.levels)
        most += (layout.params.ties == TIES_KEEP ? level.size : pyramid::halved(level.size)).area();
    if (layout.params.perCell <= KEPT)
        most = std::min(most, int64{layout.cells} * layout.params.perCell);
    return static_cast<int>(most);
}

template <typename T>
device::driver::Memory upload(const std::vector<T>& values)
{
    return device::driver::allocate(values.size() * sizeof(T), values.data());
}

} // namespace

DeviceGrid::DeviceGrid(const GridLayout& layout)
    : context_(device::currentContext()), shape_(device::shapeOf(device::Family::fastScore))
{
    if (layout.params.response != RESPONSE_FAST)
        corners::requireDeviceBlock(layout.response);

    std::vector<int> tables;
    for (size_t i = 1; i < layout.levels.size() && layout.params.scaleFactor != 2; ++i) {
        resizeTaps_.push_back(static_cast<int>(tables.size()));
        pyramid::appendResizeTaps(layout.levels[i - 1].size, layout.levels[i].size, layout.type,
                                  tables);
    }

    size_t bytes = 0;
    const auto place = [&](Size size) {
        return device::addressable(
            std::exchange(bytes, bytes + device::imageBytes(size, layout.type)));
    };
    std::vector<DeviceLevel> levels;
    for (const GridLevel& level : layout.levels) {
        levels.push_back(
            {level.size.width, level.size.height,
             static_cast<int>(device::alignedStep(level.size.width, layout.type)),
             levels.empty() ? 0 : place(level.size), place(level.size), tiles_, level.firstPixel,
             level.firstCell, level.cols.cellCount, level.cols.cellCount * level.rows.cellCount,
             appendBounds(level.cols, tables), appendBounds(level.rows, tables),
             appendPositions(level.cols, tables), appendPositions(level.rows, tables)});
        tiles_ += divUp(level.size.width, shape_.cols) * divUp(level.size.height, shape_.rows);
    }

    workspace_ = device::Scratch(bytes);
    for (size_t i = 1; i < levels.size(); ++i)
        images_.push_back(
            workspace_.image(layout.levels[i].size, layout.type, levels[i].imageOffset));
    levels_ = upload(levels);
    tables_ = upload(tables);
    list_ = device::DeviceList(listCapacity(layout));
    // Now, because a tracker's first frame has neither tracks nor a mask.
    mask_ = device::Scratch(device::imageBytes(layout.size, CV_8U));
    tracks_ = device::Scratch(LEAST_TRACKS * sizeof(Point2f));
}

bool DeviceGrid::isCurrent() const
{
    const Shape shape = device::shapeOf(device::Family::fastScore);
    return context_ == device::currentContext() && shape.cols == shape_.cols &&
           shape.rows == shape_.rows && shape.style == shape_.style;
}

void DeviceGrid::buildLevels(const GridLayout& layout, const View& frame) const
{
    std::vector<View> levels{frame};
    levels.insert(levels.end(), images_.begin(), images_.end());
    if (layout.params.scaleFactor == 2)
        pyramid::reduceOnDevice(levels, {BORDER_REFLECT_101, PYR_OPENCV});
    for (size_t i = 0; i < resizeTaps_.size(); ++i)
        pyramid::resizeOnDevice(levels[i], levels[i + 1], {tables_.get(), {}}, resizeTaps_[i]);
}

View DeviceGrid::maskView(const Input& mask)
{
    if (mask.empty())
        return {};
    if (mask.umat())
        return device::isolatedView(mask);
    View view = mask_.image(mask.size(), CV_8U);
    view.layout.step = view.layout.cols;
    maskRows_ = mask.host().isContinuous() ? mask.host() : mask.host().clone();
    device::driver::enqueueWrite(mask_.get(), maskRows_.data, maskRows_.total());
    return view;
}

void DeviceGrid::uploadTracks(const std::vector<Point2f>& tracks)
{
    const size_t bytes = tracks.size() * sizeof(Point2f);
    if (bytes > tracks_.size())
        tracks_ = device::Scratch(2 * bytes);
    if (bytes > 0)
        device::driver::enqueueWrite(tracks_.get(), tracks.data(), bytes);
}

void DeviceGrid::enqueue(const GridLayout& layout, const Input& image, const Input& mask,
                         const std::vector<Point2f>& tracks)
{
    const GridDetector::Params& params = layout.params;
    const View frame = device::isolatedView(image);
    const Buffer levels{levels_.get(), {}};
    const auto levelCount = static_cast<int>(layout.levels.size());
    const View allowed = maskView(mask);
    uploadTracks(tracks);
    buildLevels(layout, frame);

    device::Kernel(programs::grid_score, "scoreLevels",
                   fastDefines(shape_, frame.aligned(), frame.type, layout.fast))
        .runItems(tiles_, frame, workspace_.buffer(), levels, levelCount, tiles_,
                  layout.fast.threshold, list_.buffer());

    device::Defines defines =
        maximaDefines(workspace_.image(layout.size, layout.type), params.ties, CELL_SPAN)
            .set("KEPT", KEPT);
    if (params.response != RESPONSE_FAST)
        defines.set("MEASURE", layout.response.measure)
            .set("EXACT_SUMS", layout.response.integersAreExact());
    const device::Kernel select(programs::grid_select, "selectInCells", defines);
    const DeviceRules rules{params.threshold,
                            params.perCell,
                            params.margin,
                            params.blockSize,
                            static_cast<int>(tracks.size()),
                            params.trackRadius,
                            layout.response.scale,
                            layout.response.k};
    const bool hasLargeCells = layout.pixels / layout.cells > 8 * CELL_SPAN * CELL_GROUP;
    select.runGroups(layout.cells, select.groupSize(hasLargeCells ? device::MAX_GROUP : CELL_GROUP),
                     frame, allowed, workspace_.buffer(), levels, levelCount,
                     Buffer{tables_.get(), {}}, tracks_.buffer(), rules, list_.buffer());
}

void DeviceGrid::requestKeys()
{
    list_.request(MOST_GUESSED);
}

std::vector<GridKey> DeviceGrid::keys()
{
    maskRows_.release();
    const device::DeviceList::Entry* const entries = list_.entries();
    std::vector<GridKey> keys(list_.count());
    for (size_t i = 0; i < keys.size(); ++i)
        keys[i] = GridKey{entries[i].high} << 32U | entries[i].low;
    return keys;
}

} // namespace cv::oclfeat::detectors
