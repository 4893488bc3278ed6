// SPDX-License-Identifier: Apache-2.0
// Launches opencl/corners/response.cl and sliding_response.cl.
#include "call/dispatch.hpp"
#include "corners/response.hpp"
#include "device/tiling.hpp"
#include "device/tuning.hpp"

#include <opencv2/oclfeat/limits.hpp>

namespace cv::oclfeat::corners {
namespace {

device::TileWork workOf(const ResponseSpec& spec, const Shape& shape, const View& src)
{
    const auto [width, height] = std::pair(spec.block.width, spec.block.height);
    const int halo = 2 * spec.aperture.radius;
    const int pixelBytes = (halo == 0 ? 2 : 1) * CV_ELEM_SIZE(src.type);
    const Size gradients(shape.cols + width - 1, shape.rows + height - 1);
    const int across = spec.integersAreExact() ? width + 2 * shape.cols : width * shape.cols;
    const int sums = 3 * (across * gradients.height + shape.cols * shape.rows * height);
    const bool canStage = halo > 0 && src.layout.border != BORDER_REPLICATE;
    return {gradients.height,
            (gradients.width + halo) * pixelBytes,
            halo,
            sums + gradients.area() * (3 * halo + 2),
            {canStage ? 2 : 0, width / 2, (width - 1) / 2, 1, (4 + halo) * pixelBytes, sums}};
}

/// Doubles a tile's height, so that it repeats fewer gradients. That pays for exact sums in floats,
/// on a device with registers to spare and an image that still fills it.
Shape fittedShape(const Shape& shape, const ResponseSpec& spec, const View& src)
{
    constexpr int leastPixels = 1500000;
    Shape tall = shape;
    tall.rows *= 2;
    const bool gains =
        shape.style == TILE_REGISTERS && spec.largestSum <= LARGEST_EXACT_FLOAT &&
        src.extent().pixels() >= leastPixels &&
        2 * workOf(spec, tall, src).operations <= device::currentTuning().budget.unrolledOperations;
    return gains ? tall : shape;
}

Defines definesFor(const Shape& shape, bool aligned, int type, const ResponseSpec& spec)
{
    const auto& [radius, smooth, derive, unit] = spec.aperture;
    return Defines()
        .tile(shape, aligned)
        .source(type)
        .set("MEASURE", spec.measure)
        .set("RADIUS", radius)
        .set("SMOOTH_0", smooth[0])
        .set("SMOOTH_1", smooth[1])
        .set("SMOOTH_2", smooth[2])
        .set("SMOOTH_3", smooth[3])
        .set("DERIVE_1", derive[1])
        .set("DERIVE_2", derive[2])
        .set("DERIVE_3", derive[3]);
}

/// Queues sliding_response.cl, or returns false if response.cl is faster or the only option.
bool slide(Batch& batch, const View& src, const View& dst, const ResponseSpec& spec,
           const Buffer& cleared, int clearedWords)
{
    constexpr int group = 64;
    // Tiles are faster below leastBlock, and below leastBlockIfIdle on a small image.
    constexpr int leastBlock = 11;
    constexpr int leastBlockIfIdle = 17;
    constexpr int idleRows = 8; // Strips no taller than this mean an idle device.
    const int block = spec.block.width;
    const int border = src.layout.border;
    if (block < leastBlock || !spec.integersAreExact() || spec.aperture.radius == 0 ||
        border == BORDER_REPLICATE || border == BORDER_WRAP)
        return false;

    const device::DeviceInfo& device = device::currentDevice();
    const int rowsTogether = device::currentTuning().budget.slidingRows;
    const int across = divUp(dst.layout.cols, 4 * (group - 2 * divUp(block / 2, 4)));
    // Each strip first sums a whole block's rows, so make it as tall as still fills the device.
    const int fillingRows = dst.layout.rows * dst.planes / divUp(9 * device.computeUnits, across);
    const int stripRows =
        roundUp(std::clamp(fillingRows, 1, block < leastBlockIfIdle ? 24 : 32), rowsTogether);
    if ((block < leastBlockIfIdle && stripRows <= idleRows) ||
        sizeof(Vec4i) * 3 * rowsTogether * group >= device.localBytes)
        return false;
    Kernel kernel(programs::sliding_response, "slidingResponse",
                  definesFor({4, rowsTogether, group, 1, TILE_REGISTERS},
                             src.aligned() && dst.aligned(), src.type, spec)
                      .set("BLOCK", block)
                      .set("GROUP", group));
    if (kernel.groupSize(group) < group)
        return false;
    kernel.over(dst.planes)
        .runGroups(batch, across * divUp(dst.layout.rows, stripRows), group, src, dst, across,
                   stripRows, spec.scale, spec.k, cleared, clearedWords);
    return true;
}

} // namespace

void requireDeviceBlock(const ResponseSpec& spec)
{
    if (std::max(spec.block.width, spec.block.height) > MAX_DEVICE_BLOCK_SIZE)
        throw Declined(format("the device takes blocks up to %d", MAX_DEVICE_BLOCK_SIZE));
    if (spec.aperture.isLarge())
        throw Declined(format("the device takes apertures up to %d", MAX_DEVICE_APERTURE_SIZE));
}

void respondOnDevice(Batch& batch, const View& src, const View& second, const View& dst,
                     const ResponseSpec& spec, const Buffer& cleared, int clearedWords)
{
    const bool isSmall = std::max(spec.block.width, spec.block.height) <= 4;
    Shape shape = fittedShape(
        device::shapeOf(isSmall ? device::Family::responseSmall : device::Family::responseLarge),
        spec, src);

    const int radius = spec.aperture.radius;
    if (shape.style == TILE_STAGED && slide(batch, src, dst, spec, cleared, clearedWords))
        return;

    const auto needsIntegers = [&](double sum) {
        return spec.integersAreExact() && sum > LARGEST_EXACT_FLOAT;
    };
    const Kernel kernel = device::tiledKernel(
        programs::response, "response",
        definesFor(shape, src.aligned() && second.aligned() && dst.aligned(), src.type, spec)
            .set("BLOCK_X", spec.block.width)
            .set("BLOCK_Y", spec.block.height)
            .set("EXACT_SUMS", spec.integersAreExact())
            .set("INTEGER_SUMS", needsIntegers(spec.largestSum))
            .set("INTEGER_ROWS", needsIntegers(spec.largestSum / spec.block.height))
            .set("REPLICATE", radius > 0 && src.layout.border == BORDER_REPLICATE),
        shape, workOf(spec, shape, src));
    device::runPlanes(batch, kernel, dst.extent(), shape, src, second, dst, spec.scale, spec.k,
                      cleared, clearedWords);
}

} // namespace cv::oclfeat::corners
