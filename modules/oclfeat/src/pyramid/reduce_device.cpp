// SPDX-License-Identifier: Apache-2.0
// Launches opencl/pyramid/pyr_down.cl and opencl/pyramid/pyr_levels.cl.
#include "device/rig.hpp"
#include "device/tiling.hpp"
#include "device/tuning.hpp"
#include "pyramid/reduce.hpp"

#include <numeric>

namespace cv::oclfeat::pyramid {
namespace {

/// For a source up to this size, one slower kernel for several levels beats a launch for each.
constexpr int MAX_FUSED_ELEMENTS = 2200000;
constexpr int MAX_FUSED_LEVELS = 4;

/// The side of a group's square in the source of that kernel. Small ones repeat more of their
/// neighbours' work, but spread a small image over the device.
constexpr int SMALL_SQUARE = 32;
constexpr int LARGE_SQUARE = 64;
constexpr int HUGE_SQUARE = 128;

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

void reduceOnce(Batch& batch, const View& src, const View& dst, PyramidRule rule,
                bool mayAlign = true)
{
    Shape shape = shapeFor(src.type);
    device::TileWork work;
    work.rows = 2 * shape.rows + 3;
    work.rowBytes = (2 * shape.cols + 3) * CV_ELEM_SIZE(src.type);
    const Kernel kernel = device::tiledKernel(
        programs::pyr_down, "pyrDown",
        Defines().tile(shape, mayAlign && src.aligned() && dst.aligned()).source(src.type), shape,
        work);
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

bool fusesLevels(PyramidRule rule)
{
    return rule.border != BORDER_WRAP &&
           device::shapeOf(device::Family::pyrDown).style != TILE_LOOPS;
}

/// Returns how many of the `left` levels after `src` to compute in the next launch.
int levelsTogether(const View& src, int left, PyramidRule rule)
{
    if (!fusesLevels(rule) || src.extent().pixels() * src.channels() > MAX_FUSED_ELEMENTS)
        return 1;
    if (isTiny(src))
        return std::min(left, MAX_FUSED_LEVELS);
    // Four levels take two launches either way, so give the largest to the faster kernel.
    return left == 4 ? 1 : std::min(left, 3);
}

/// Makes the two to four levels after levels[0].
void reduceTogether(Batch& batch, const View* levels, int count, int square, PyramidRule rule)
{
    const int tile = square >> count;
    Kernel kernel(programs::pyr_levels, "pyrLevels",
                  Defines()
                      .source(levels->type)
                      .set("LEVELS", count)
                      .set("TILE", tile)
                      .set("HAS_PLANES", levels->planes > 1)
                      .set("MOST_ROWS", device::currentTuning().budget.fusedLevelRows)
                      .set("ZERO_BORDER", rule.border == BORDER_CONSTANT));
    const Size last = levels[count].size();
    const int tiles = divUp(last.width, tile) * divUp(last.height, tile);
    const auto level = [&](int n) { return n <= count ? asSource(levels[n], rule) : View(); };
    kernel.over(levels->planes)
        .runGroups(batch, tiles * levels->channels(), kernel.groupSize(), level(0), level(1),
                   level(2), level(3), level(4), rule.rounding());
}

/// The cameras of a rig share launches only if they choose the same kernels. So the largest says
/// how many levels go singly; then each launch makes the most, and those past the last have no
/// memory.
void reduceInRig(Batch& batch, const device::Rig& rig, std::vector<View> levels, PyramidRule rule)
{
    const size_t made = levels.size() - 1;
    size_t done = 0;
    int64 pixels = rig.totalPixels();
    for (int64 largest = rig.largestPixels(); largest > MAX_FUSED_ELEMENTS && done < made;
         largest /= 4, pixels /= 4, ++done)
        reduceOnce(batch, asSource(levels[done], rule), levels[done + 1], rule, done > 0);
    while ((levels.size() - 1 - done) % MAX_FUSED_LEVELS != 0)
        levels.emplace_back(Buffer(), halved(levels.back().size()), levels.back().type, 0);
    const bool isHuge = pixels > MAX_FUSED_ELEMENTS / 2 && levels[0].depth() == CV_8U;
    for (; done < made; done += MAX_FUSED_LEVELS)
        reduceTogether(batch, &levels[done], MAX_FUSED_LEVELS, isHuge ? HUGE_SQUARE : LARGE_SQUARE,
                       rule);
}

} // namespace

void reduceOnDevice(Batch& batch, const std::vector<View>& levels, PyramidRule rule)
{
    if (const device::Rig* rig = device::Rig::current(); rig && fusesLevels(rule)) {
        reduceInRig(batch, *rig, levels, rule);
        return;
    }
    for (size_t done = 0; done + 1 < levels.size();) {
        const View& src = levels[done];
        const int count = levelsTogether(src, static_cast<int>(levels.size() - 1 - done), rule);
        done += count;
        if (count > 1) {
            reduceTogether(batch, &src, count, isTiny(src) ? SMALL_SQUARE : LARGE_SQUARE, rule);
            continue;
        }
        const View& dst = levels[done];
        reduceOnce(batch, asSource(src, rule), dst, rule);
        if (hasCrowdedColumn(src.size(), dst.size()))
            redoCrowdedColumn(batch, src, dst, rule);
    }
}

} // namespace cv::oclfeat::pyramid
