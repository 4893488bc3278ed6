// SPDX-License-Identifier: Apache-2.0
// Launches opencl/pyramid/pyr_down.cl, pyr_levels.cl and byte_levels.cl.
#include "device/rig.hpp"
#include "device/tiling.hpp"
#include "device/tuning.hpp"
#include "pyramid/reduce.hpp"

#include <numeric>

namespace cv::oclfeat::pyramid {
namespace {

/// For a source up to this size, one slower kernel for several levels beats a launch for each.
constexpr int MAX_FUSED_ELEMENTS = 2200000;

/// The most rows that a work-item of byte_levels.cl computes at once.
constexpr int BYTE_ROWS = 4;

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

bool isTiny(int64 elements)
{
    return elements <= MAX_FUSED_ELEMENTS / 4;
}

/// Whether byte_levels.cl can make this pyramid, and the device has the registers for it.
bool takesWords(int type, PyramidRule rule)
{
    return type == CV_8UC1 && rule.border == BORDER_REFLECT_101 && rule.convention == PYR_OPENCV &&
           device::currentTuning().budget.fusedLevelRows >= BYTE_ROWS;
}

/// Returns how many of the `left` levels after one of so many elements to compute in one launch.
int levelsTogether(int64 elements, int left, PyramidRule rule, bool inWords)
{
    if (rule.border == BORDER_WRAP || (!inWords && elements > MAX_FUSED_ELEMENTS) ||
        device::shapeOf(device::Family::pyrDown).style == TILE_LOOPS)
        return 1;
    if (inWords || isTiny(elements))
        return std::min(left, 4);
    // Four levels take two launches either way, so give the largest to the faster kernel.
    return left == 4 ? 1 : std::min(left, 3);
}

/// Returns the side of a group's square in the source of a launch for several levels. Small ones
/// repeat more of their neighbours' work, but spread few elements over the device.
int squareFor(int64 elements, int count, int depth)
{
    const bool areMany = elements > MAX_FUSED_ELEMENTS / 2;
    return isTiny(elements) ? 32 : areMany && count == 4 && depth == CV_8U ? 128 : 64;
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

/// The same with byte_levels.cl. `pixels` counts the sources of the whole launch.
void reduceInWords(Batch& batch, const View* levels, int count, int64 pixels, bool mayAlign)
{
    const Size size = levels->size();
    const Size owned = pixels > 4000000   ? Size(128, 128)
                       : pixels > 1000000 ? Size(128, 64)
                                          : Size(64, 32);
    Kernel kernel(programs::byte_levels, "byteLevels",
                  Defines()
                      .set("LEVELS", count)
                      .set("OWNED_COLS", owned.width)
                      .set("OWNED_ROWS", owned.height)
                      .set("ROWS", BYTE_ROWS)
                      .set("ALIGNED", mayAlign && levels->aligned() && size.width % 8 == 0)
                      .set("HAS_PLANES", levels->planes > 1));
    const int groups = divUp(size.width, owned.width) * divUp(size.height, owned.height);
    const auto level = [&](int n) { return n <= count ? levels[n] : View(); };
    kernel.over(levels->planes)
        .runGroups(batch, groups, kernel.groupSize(), level(0), level(1), level(2), level(3),
                   level(4));
}

/// Appends levels that have no memory.
std::vector<View> padded(std::vector<View> levels, size_t count)
{
    while (levels.size() < count)
        levels.emplace_back(Buffer(), halved(levels.back().size()), levels.back().type, 0);
    return levels;
}

} // namespace

void reduceOnDevice(Batch& batch, const std::vector<View>& given, PyramidRule rule)
{
    // So that a rig's cameras choose the same kernels, each goes by the largest and deepest.
    const device::Rig* const rig = device::Rig::current();
    const auto inRig = rig ? padded(given, rig->scale().mostLevels) : std::vector<View>();
    const std::vector<View>& levels = rig ? inRig : given;
    const bool inWords = takesWords(given.front().type, rule);
    for (size_t done = 0; done + 1 < given.size();) {
        const View& src = levels[done];
        const int64 own = src.extent().pixels() * src.channels();
        const int64 largest = rig ? rig->scale().largestPixels >> done >> done : own;
        const int64 all = rig ? rig->scale().pixels >> done >> done : own;
        const bool mayAlign = !rig || done > 0;
        const int count =
            levelsTogether(largest, static_cast<int>(levels.size() - 1 - done), rule, inWords);
        done += count;
        if (count > 1) {
            if (inWords)
                reduceInWords(batch, &src, count, all, mayAlign);
            else
                reduceTogether(batch, &src, count, squareFor(all, count, src.depth()), rule);
            continue;
        }
        const View& dst = levels[done];
        reduceOnce(batch, asSource(src, rule), dst, rule, mayAlign);
        if (hasCrowdedColumn(src.size(), dst.size()))
            redoCrowdedColumn(batch, src, dst, rule);
    }
}

} // namespace cv::oclfeat::pyramid
