// SPDX-License-Identifier: Apache-2.0
// Launches opencl/filters/filter.cl.
#include "device/context.hpp"
#include "device/image.hpp"
#include "device/tiling.hpp"
#include "device/tuning.hpp"
#include "filters/byte_filter_device.hpp"
#include "filters/linear_filter.hpp"

#include <opencv2/oclfeat/limits.hpp>

#include <algorithm>
#include <cmath>

namespace cv::oclfeat::filters {
namespace {

using device::Family;

/// An upper bound on the size of the kernel's arguments other than the weights.
constexpr size_t OTHER_ARGUMENT_BYTES = 156;

/// Past this side, a tile repeats so many of its neighbours' rows that a temporary is cheaper.
constexpr int MAX_SINGLE_PASS_SIDE = 17;

Family familyOf(const LinearFilter& filter)
{
    if (filter.toGrey)
        return Family::energy;
    if (!filter.terms.empty())
        return std::max(filter.size.width, filter.size.height) <= 11 ? Family::separableSmall
                                                                     : Family::separableLarge;
    if (filter.size.area() > 11 && std::min(filter.size.width, filter.size.height) == 1)
        return filter.size.height == 1 ? Family::oneRow : Family::oneColumn;
    if (filter.size.area() <= 25)
        return filter.depth >= CV_32F ? Family::denseSmall : Family::denseBytes;
    return filter.size.area() <= 121 ? Family::denseMedium : Family::denseLarge;
}

/// Returns the weights in the kernel's order. With `areWhole`, each float holds the bits of an int.
std::vector<float> weightsOf(const LinearFilter& filter, bool areWhole)
{
    std::vector<float> weights;
    weights.reserve(filter.dense.size() +
                    filter.terms.size() * (filter.size.width + filter.size.height));
    const auto append = [&](const std::vector<double>& some) {
        for (const double weight : some) {
            Cv32suf bits;
            if (areWhole && std::abs(weight) > INT_MAX)
                throw Declined("the device takes whole weights only if they fit 32 bits");
            if (areWhole)
                bits.i = static_cast<int>(weight);
            else
                bits.f = static_cast<float>(weight);
            weights.push_back(bits.f);
        }
    };
    append(filter.dense);
    for (const SeparableTerm& term : filter.terms) {
        append(term.across);
        append(term.down);
    }
    return weights;
}

/// Whether the stage holds horizontal sums instead of pixels. For a float source, loading the rows
/// with their halos takes longer than that saves, on all but the largest images.
bool sharesSums(const LinearFilter& filter, int srcType)
{
    return !filter.terms.empty() && CV_MAT_DEPTH(srcType) != CV_32F;
}

device::TileWork workOf(const LinearFilter& filter, const Shape& shape, int srcType, int rowStride)
{
    const auto [width, height] = std::pair(filter.size.width, filter.size.height);
    const int channels = filter.toGrey ? 1 : CV_MAT_CN(srcType);
    const int elementBytes = CV_ELEM_SIZE(srcType) / channels;
    const int rows = (shape.rows - 1) * rowStride + height;
    const int across = filter.mirrored ? width / 2 + 1 : width;
    const int halo = (width - 1) * channels;
    const int rowBytes = (shape.cols + halo) * elementBytes;
    const auto terms = static_cast<int>(filter.terms.size());
    const int down = shape.cols * shape.rows * height * terms;
    const int operations = terms > 0 ? down + shape.cols * rows * across * terms
                                     : shape.cols * shape.rows * height * across;
    if (sharesSums(filter, srcType))
        return {rows,
                rowBytes,
                0,
                operations,
                {terms, 0, 0, rowStride, (4 + halo) * elementBytes, down}};
    return {rows,
            rowBytes,
            0,
            operations,
            {1, width / 2 * channels, (width - 1) / 2 * channels, rowStride, 4 * elementBytes,
             operations}};
}

/// Returns SLICE_ROWS for filter.cl.
int sliceRows(const LinearFilter& filter, const Shape& shape, int rowStride)
{
    const int operations = device::currentTuning().budget.sliceOperations;
    if (operations == 0 || filter.dense.empty() || rowStride > 1)
        return 0;
    return std::max(operations / (shape.cols * shape.rows * filter.size.width), 1);
}

/// `mayHaveHoles` means that a pixel can be NaN or infinite. Unless `sumBits` is 0, the sums are
/// integers of that width.
void runPass(Batch& batch, const View& source, const View& dst, const LinearFilter& filter,
             bool mayHaveHoles, int rowStride = 1, int sumBits = 0)
{
    // The kernel centres its window; another anchor is the same as a shifted source.
    const Point centre(filter.size.width / 2, filter.size.height / 2);
    const View src = source.with(source.layout.border, centre - filter.anchor);
    Shape shape = device::shapeOf(familyOf(filter));

    const std::vector<float> weights = weightsOf(filter, sumBits > 0);
    const device::Bytes values{weights.data(), weights.size() * sizeof(float)};
    const bool byValue =
        shape.style != TILE_LOOPS && device::currentTuning().budget.takesWeightsByValue &&
        values.size + OTHER_ARGUMENT_BYTES <= device::currentDevice().argumentBytes;
    const bool skipsZeros =
        mayHaveHoles && std::find(weights.begin(), weights.end(), 0.0F) != weights.end();

    device::TileWork work = workOf(filter, shape, src.type, rowStride);
    if (sumBits > 0)
        work.stage.planes = 0; // A stage holds floats.
    const bool addsWhole = sumBits > 0 && filter.scale == 1 && wholeSize(filter.delta) <= INT_MAX;

    const Kernel kernel =
        device::tiledKernel(programs::filter, "filter",
                            Defines()
                                .tile(shape, src.aligned() && dst.aligned())
                                .source(src.type)
                                .set("DST_DEPTH", filter.depth)
                                .set("TAPS_X", filter.size.width)
                                .set("TAPS_Y", filter.size.height)
                                .set("TERMS", static_cast<int>(filter.terms.size()))
                                .set("MIRRORED", filter.mirrored)
                                .set("TO_GREY", filter.toGrey)
                                .set("FLOORS", filter.floors)
                                .set("SKIPS_ZEROS", skipsZeros)
                                .set("ROW_STRIDE", rowStride)
                                .set("SHARES_SUMS", sharesSums(filter, src.type))
                                .set("SUM_BITS", sumBits)
                                .set("SLICE_ROWS", sliceRows(filter, shape, rowStride))
                                .set("BY_VALUE", byValue),
                            shape, work);

    const Extent elements =
        dst.extent().with({dst.size().width * dst.channels(), dst.size().height});
    const auto run = [&](const auto& weightsArgument) {
        device::runPlanes(
            batch, kernel, elements, shape, src, dst, weightsArgument,
            static_cast<float>(filter.scale), static_cast<float>(addsWhole ? 0 : filter.delta),
            static_cast<int>(addsWhole ? filter.delta : 0), static_cast<int>(filter.absolute));
    };
    if (byValue)
        run(values);
    else
        run(device::constantBuffer(weights));
}

/// Returns the size of runTwoPasses' temporary: each input row that a window reaches, per term.
Size rowsBetweenPasses(Size image, const LinearFilter& filter)
{
    return {image.width,
            (image.height + filter.size.height - 1) * static_cast<int>(filter.terms.size())};
}

/// The terms' rows are interleaved in the temporary, so that one column filter sums them all.
void runTwoPasses(Batch& batch, const View& src, const View& dst, const LinearFilter& filter)
{
    const auto terms = static_cast<int>(filter.terms.size());
    const View rows = device::borrowImage(dst.extent().with(rowsBetweenPasses(dst.size(), filter)),
                                          CV_32FC(dst.channels()));

    LinearFilter across;
    across.size = {filter.size.width, 1};
    across.anchor = filter.anchor;
    across.mirrored = filter.mirrored;
    across.depth = CV_32F;
    LinearFilter down;
    down.size = {1, filter.size.height * terms};
    down.dense.resize(down.size.height);
    down.scale = filter.scale;
    down.delta = filter.delta;
    down.depth = filter.depth;
    down.floors = filter.floors;
    const bool mayHaveHoles = src.depth() == CV_32F;
    for (int term = 0; term < terms; ++term) {
        View own = rows;
        own.layout.offset += term * rows.layout.step;
        own.layout.step *= terms;
        own.layout.rows /= terms;
        across.dense = filter.terms[term].across;
        runPass(batch, src, own, across, mayHaveHoles);
        for (int tap = 0; tap < filter.size.height; ++tap)
            down.dense[tap * terms + term] = filter.terms[term].down[tap];
    }
    runPass(batch, rows, dst, down, mayHaveHoles, terms);
}

/// Whether floats hold every sum and result exactly, so that they can replace doubles.
bool floatsAreExact(const LinearFilter& filter, int sourceDepth)
{
    // Scaling by a power of two changes only the exponent, so it is exact.
    int exponent = 0;
    const double unit =
        std::abs(std::frexp(filter.scale, &exponent)) == 0.5 && std::abs(exponent) < 64
            ? filter.scale
            : 1;
    return largestWholeSum(filter, sourceDepth) * wholeSize(filter.scale / unit) +
               wholeSize(filter.delta / unit) <=
           1 << FLT_MANT_DIG;
}

} // namespace

void filterOnDevice(const Input& source, OutputArray dst, const LinearFilter& filter)
{
    const int side = std::max(filter.size.width, filter.size.height);
    if (side > MAX_DEVICE_KERNEL_SIZE)
        throw Declined(format("the device takes kernels up to %dx%d", MAX_DEVICE_KERNEL_SIZE,
                              MAX_DEVICE_KERNEL_SIZE));
    device::requireDeviceType(source.type());
    if (filter.depth != CV_64F)
        device::requireDeviceType(filter.depth);
    else if (!floatsAreExact(filter, source.depth()))
        throw Declined("the device takes a CV_64F destination only for whole pixels and weights "
                       "whose sums stay below 2^24");
    Batch batch(dst);
    const View src = device::sourceView(batch, source, filter.border, side);
    device::Output output(dst, source.extent(), filter.resultType(source.channels()), {&src});
    const Size between = rowsBetweenPasses(source.size(), filter);
    if (const int sumBits = wholeSumBits(filter, src.depth()); sumBits > 0)
        runPass(batch, src, output.view(), filter, false, 1, sumBits);
    else if (!filter.terms.empty() && side > MAX_SINGLE_PASS_SIDE &&
             device::alignedStep(between.width, CV_32FC(source.channels())) * between.height *
                     src.planes <=
                 INT_MAX)
        runTwoPasses(batch, src, output.view(), filter);
    else if (!filterIfPacked(batch, src, output.view(), filter))
        runPass(batch, src, output.view(), filter, src.depth() == CV_32F);
    output.commit(batch);
    batch.leave();
}

} // namespace cv::oclfeat::filters
