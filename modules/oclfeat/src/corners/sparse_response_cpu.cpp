// SPDX-License-Identifier: Apache-2.0
// Corner responses of single pixels on the CPU.
#include "corners/response.hpp"

#include "cpu/patch.hpp"

namespace cv::oclfeat::corners {
namespace {

template <typename Pixel>
std::array<int64, 3> tensorAt(const Mat& image, Rect window)
{
    std::array<int64, 3> sums{};
    for (int r = window.y; r < window.br().y; ++r) {
        const int y = cpu::reflected(r, image.rows);
        const auto* const above = image.ptr<Pixel>(cpu::reflected(y - 1, image.rows));
        const auto* const row = image.ptr<Pixel>(y);
        const auto* const below = image.ptr<Pixel>(cpu::reflected(y + 1, image.rows));
        for (int c = window.x; c < window.br().x; ++c) {
            const int x = cpu::reflected(c, image.cols);
            const int left = cpu::reflected(x - 1, image.cols);
            const int right = cpu::reflected(x + 1, image.cols);
            const int64 dx = above[right] - above[left] + 2 * (row[right] - row[left]) +
                             below[right] - below[left];
            const int64 dy =
                below[left] - above[left] + 2 * (below[x] - above[x]) + below[right] - above[right];
            sums[0] += dx * dx;
            sums[1] += dx * dy;
            sums[2] += dy * dy;
        }
    }
    return sums;
}

} // namespace

SparseResponse::SparseResponse(const Mat& image, const ResponseSpec& spec, size_t pixels)
    : image_(image), spec_(spec)
{
    // The whole response has vectors, and neighbouring blocks share its sums.
    const double timeOfAll = static_cast<double>(image.total()) *
                             (1 + std::min<int>(spec.block.width, MAX_DEVICE_BLOCK_SIZE) / 16.0);
    if (static_cast<double>(pixels) * spec.block.area() < timeOfAll)
        return;
    ResponseSpec exact = spec;
    exact.needsDoubles = true;
    const cpu::HostSource source(image, {BORDER_REFLECT_101, true});
    all_.create(image.size());
    respondOnCpu(source, source, all_, exact);
}

float SparseResponse::at(Point pixel) const
{
    if (!all_.empty())
        return all_(pixel);
    const Rect window(pixel - spec_.anchor, spec_.block);
    const std::array<int64, 3> sums = image_.depth() == CV_8U ? tensorAt<uchar>(image_, window)
                                                              : tensorAt<ushort>(image_, window);
    return (spec_.measure == MEASURE_HARRIS
                ? measure<MEASURE_HARRIS>
                : measure<MEASURE_MIN_EIGEN>)(static_cast<float>(sums[0]),
                                              static_cast<float>(sums[1]),
                                              static_cast<float>(sums[2]), spec_.scale, spec_.k);
}

} // namespace cv::oclfeat::corners
