// SPDX-License-Identifier: Apache-2.0
// Launches opencl/histogram/histogram.cl.
#include "call/dispatch.hpp"
#include "device/context.hpp"
#include "device/kernel.hpp"
#include "histogram/histogram.hpp"

namespace cv::oclfeat::histogram {
namespace {

/// With fewer pixels than this, a group spends longer on its histogram than on its pixels.
constexpr int LEAST_PIXELS = 2048;
/// The most bands per tile; every group of the second launch adds them all up.
constexpr int MOST_BANDS = 128;

/// Returns how many groups should share each of `areas` areas of this size, to fill the device.
int groupsEach(int areas, Size size)
{
    const int64 worthwhile = (int64{size.width} * size.height + LEAST_PIXELS - 1) / LEAST_PIXELS;
    return static_cast<int>(
        std::min<int64>(worthwhile, divUp(4 * device::currentDevice().computeUnits, areas)));
}

} // namespace

DeviceEqualizer::DeviceEqualizer(const Spec& spec) : spec_(spec)
{
    if (spec.bitShift != 0)
        throw Declined("the device takes no bit shift");
    shared::Tiles& tiles = spec_.tiles;
    const int count = tiles.across * tiles.down;
    tiles.bands = std::min({groupsEach(count, {tiles.cols, tiles.rows}),
                            divUp(tiles.rows, shared::STRIP_ROWS), MOST_BANDS});
    if (!spec.isAdaptive)
        tiles.bands = 4 * divUp(tiles.bands, 4);
    counts_ = Buffer::borrow(sizeof(int) * shared::BYTE_BINS * count * tiles.bands);
}

void DeviceEqualizer::run(Batch& batch, const View& src, const View& dst) const
{
    const shared::Tiles& tiles = spec_.tiles;
    const Size tile(tiles.cols, tiles.rows);
    const Kernel count(programs::histogram, "countBands");
    count.runGroups(batch, tiles.across * tiles.down * tiles.bands, count.parallelGroupSize(), src,
                    tiles, counts_);
    if (spec_.isAdaptive) {
        const Kernel kernel(programs::histogram, "equalizeAdaptively");
        const int regions = (tiles.across + 1) * (tiles.down + 1);
        const int bands = groupsEach(regions, tile);
        kernel.runGroups(batch, regions * bands, kernel.parallelGroupSize(), src, dst, tiles,
                         counts_, spec_.rules, bands);
    } else {
        const Kernel kernel(programs::histogram, "equalize");
        const int rows = std::min(tile.height, 64);
        const int down = divUp(tile.height, rows);
        const auto cols = static_cast<int>(
            alignSize(divUp(tile.width, groupsEach(down, {tile.width, rows})), 32));
        kernel.runGroups(batch, divUp(tile.width, cols) * down, kernel.parallelGroupSize(), src,
                         dst, tiles, counts_, cols, rows);
    }
}

} // namespace cv::oclfeat::histogram
