// SPDX-License-Identifier: Apache-2.0
#include "pyramid/resize_device.hpp"

#include "device/kernel.hpp"

namespace cv::oclfeat::pyramid {
namespace {

void appendAxis(int from, int to, int one, std::vector<int>& table)
{
    // Inverted twice, as OpenCV does: the last bit can decide how a weight rounds.
    const double scale = 1 / (static_cast<double>(to) / from);
    for (int i = 0; i < to; ++i) {
        const double position = std::clamp(scale * (i + 0.5) - 0.5, 0.0, from - 1.0);
        const int first = cvFloor(position);
        table.insert(table.end(), {first, cvRound((position - first) * one)});
    }
}

} // namespace

void appendResizeTaps(Size from, Size to, int depth, std::vector<int>& table)
{
    const int one = depth == CV_8U ? 1 << 8 : 1 << 16;
    appendAxis(from.width, to.width, one, table);
    appendAxis(from.height, to.height, one, table);
}

void resizeOnDevice(const device::View& src, const device::View& dst, const device::Buffer& table,
                    int first)
{
    constexpr Shape onePixel{1, 1, 64, 4, TILE_REGISTERS};
    device::Kernel(programs::resize, "resize", device::Defines().source(src.type))
        .runTiles(dst.size(), onePixel, src, dst, table, first / 2);
}

} // namespace cv::oclfeat::pyramid
