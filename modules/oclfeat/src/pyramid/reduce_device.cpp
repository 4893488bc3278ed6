// SPDX-License-Identifier: Apache-2.0
// Launches opencl/pyramid/pyr_down.cl and opencl/pyramid/pyr_levels.cl.
#include "device/tiling.hpp"
#include "device/tuning.hpp"
#include "pyramid/reduce.hpp"

#include <numeric>

namespace cv::oclfeat::pyramid {
namespace {

/// For a source up to this size, one slower kernel for several levels beats a launch for each.
constexpr int MAX_FUSED_ELEMENTS = 2200000;

View asSource(const View& level, PyramidRule rule)
{
    return level.with(rule.border, rule.firstCentre(level.size()));
}

/// Shapes are tuned for one byte per pixel. Wider pixels get fewer columns, to keep a tile's bytes.
Shape shapeFor(int type)
{
    Shape shape = device::shapeOf(device::Family::pyrDown);
    const int channels = CV_MAT_CN(type);
    const int least = 4 / std::gcd(4, channels); // A row is stored four elements at a time.
    const int pixelSize = shape.style == TILE_LOOPS ? channels : CV_ELEM_SIZE(type);
    shape.cols = std::max(shape.cols / pixelSize / least, 1) * least;
    return shape;
}

void reduceOnce(Batch& batch, const View& src, const View& dst, PyramidRule rule)
{
    Shape shape = shapeFor(src.type);
    device::TileWork work;
    work.rows = 2 * shape.rows + 3;
    work.rowBytes = (2 * shape.cols + 3) * CV_ELEM_SIZE(src.type);
    const Kernel kernel = device::tiledKernel(
        programs::pyr_down, "pyrDown",
        Defines().tile(shape, src.aligned() && dst.aligned()).source(src.type), shape, work);
    device::runPlanes(batch, kernel, dst.extent(), shape, src, dst, rule.rounding());
}

void redoCrowdedColumn(Batch& batch, const View& src, View dst, PyramidRule rule)
{
    dst.layout.offset += (dst.layout.cols - 1) * CV_ELEM_SIZE(dst.type);
    dst.layout.cols = 1;
    reduceOnce(batch, src.with(rule.border, {src.layout.cols - 1, 0}), dst, rule);
}

bool isTiny(const View& src)
{
    return src.extent().pixels() * src.channels() <= MAX_FUSED_ELEMENTS / 4;
}

/// Returns how many of the `left` levels after `src` to compute in the next launch.
int levelsTogether(const View& src, int left, PyramidRule rule)
{
    if (rule.border == BORDER_WRAP || src.extent().pixels() * src.channels() > MAX_FUSED_ELEMENTS ||
        device::shapeOf(device::Family::pyrDown).style == TILE_LOOPS)
        return 1;
    if (isTiny(src))
        return std::min(left, 4);
    // Four levels take two launches either way, so give the largest to the faster kernel.
    return left == 4 ? 1 : std::min(left, 3);
}

/// Makes the two to four levels after levels[0].
void reduceTogether(Batch& batch, const View* levels, int count, PyramidRule rule)
{
    // Small tiles repeat more of their neighbours' work, but spread a small image over the device.
    const int tile = (isTiny(*levels) ? 32 : 64) >> count;
    Kernel kernel(programs::pyr_levels, "pyrLevels",
                  Defines()
                      .source(levels->type)
                      .set("LEVELS", count)
                      .set("TILE", tile)
                      .set("MOST_ROWS", device::currentTuning().budget.fusedLevelRows)
                      .set("ZERO_BORDER", rule.border == BORDER_CONSTANT));
    const Size last = levels[count].size();
    const int tiles = divUp(last.width, tile) * divUp(last.height, tile);
    const auto level = [&](int n) { return n <= count ? asSource(levels[n], rule) : View(); };
    kernel.over(levels->planes)
        .runGroups(batch, tiles * levels->channels(), kernel.groupSize(), level(0), level(1),
                   level(2), level(3), level(4), rule.rounding());
}

} // namespace

void reduceOnDevice(Batch& batch, const std::vector<View>& levels, PyramidRule rule)
{
    for (size_t done = 0; done + 1 < levels.size();) {
        const View& src = levels[done];
        const int count = levelsTogether(src, static_cast<int>(levels.size() - 1 - done), rule);
        done += count;
        if (count > 1) {
            reduceTogether(batch, &src, count, rule);
            continue;
        }
        const View& dst = levels[done];
        reduceOnce(batch, asSource(src, rule), dst, rule);
        if (hasCrowdedColumn(src.size(), dst.size()))
            redoCrowdedColumn(batch, src, dst, rule);
    }
}

} // namespace cv::oclfeat::pyramid
