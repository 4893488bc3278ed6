// SPDX-License-Identifier: Apache-2.0
// Launches opencl/filter.cl.
#include "filters/linear_filter.hpp"
#include "runtime/kernel.hpp"
#include "runtime/scratch.hpp"
#include "runtime/tuning.hpp"

#include <opencv2/oclfeat/limits.hpp>

namespace cv::oclfeat::filters {
namespace {

using runtime::Family;

/// With the other arguments, within the 1024 bytes that every device takes.
constexpr size_t MAX_WEIGHTS_BY_VALUE = 225;

Family familyOf(const LinearFilter& filter)
{
    if (filter.toGrey)
        return Family::energy;
    if (!filter.terms.empty())
        return std::max(filter.size.width, filter.size.height) <= 11 ? Family::separableSmall
                                                                     : Family::separableLarge;
    if (filter.size.area() <= 25)
        return filter.depth == CV_32F ? Family::denseSmall : Family::denseBytes;
    return filter.size.area() <= 121 ? Family::denseMedium : Family::denseLarge;
}

std::vector<float> weightsOf(const LinearFilter& filter)
{
    std::vector<float> weights(filter.dense.begin(), filter.dense.end());
    for (const SeparableTerm& term : filter.terms) {
        weights.insert(weights.end(), term.across.begin(), term.across.end());
        weights.insert(weights.end(), term.down.begin(), term.down.end());
    }
    return weights;
}

runtime::RowPlan planFor(const LinearFilter& filter, const Shape& shape, int srcType)
{
    const auto [width, height] = std::pair(filter.size.width, filter.size.height);
    const int channels = CV_MAT_CN(srcType);
    const int inputRows = shape.rows + height - 1;
    const int rowElements = shape.cols * (filter.toGrey ? channels : 1) + (width - 1) * channels;
    const int across = filter.mirrored ? width / 2 + 1 : width;
    const int perColumn = filter.terms.empty() ? shape.rows * across * height
                                               : static_cast<int>(filter.terms.size()) *
                                                     (inputRows * across + shape.rows * height);
    return runtime::planRows(shape, inputRows, rowElements * CV_ELEM_SIZE1(srcType),
                             perColumn * shape.cols);
}

} // namespace

void filterOnDevice(const runtime::Input& source, OutputArray dst, const LinearFilter& filter)
{
    const int side = std::max(filter.size.width, filter.size.height);
    if (side > MAX_DEVICE_KERNEL_SIZE)
        throw runtime::Declined(format("the device takes kernels up to %dx%d",
                                       MAX_DEVICE_KERNEL_SIZE, MAX_DEVICE_KERNEL_SIZE));

    // The kernel centres its window; another anchor is the same as a shifted source.
    const Point centre(filter.size.width / 2, filter.size.height / 2);
    const runtime::View src = runtime::sourceView(source, filter.border, side)
                                  .with(filter.border.type, centre - filter.anchor);
    runtime::DeviceOutput output(dst, source.size(), filter.resultType(source.channels()), {&src});
    const runtime::View& result = output.view();

    const Shape shape = runtime::shapeOf(familyOf(filter));
    const runtime::RowPlan plan = planFor(filter, shape, src.type);
    const std::vector<float> weights = weightsOf(filter);
    const bool byValue = plan.unrolled && weights.size() <= MAX_WEIGHTS_BY_VALUE;
    const runtime::Kernel kernel(programs::filter, "filter",
                                 runtime::Defines()
                                     .tile(shape, src.aligned() && result.aligned())
                                     .source(src.type)
                                     .set("DST_DEPTH", filter.depth)
                                     .set("TAPS_X", filter.size.width)
                                     .set("TAPS_Y", filter.size.height)
                                     .set("TERMS", static_cast<int>(filter.terms.size()))
                                     .set("MIRRORED", filter.mirrored)
                                     .set("TO_GREY", filter.toGrey)
                                     .set("BY_VALUE", byValue)
                                     .set("WINDOW_ROWS", plan.windowRows)
                                     .set("UNROLL_ROWS", plan.unrolled));

    const auto run = [&](const auto& weightsArgument) {
        kernel.runTiles({result.size().width * result.channels(), result.size().height}, shape, src,
                        result, weightsArgument, static_cast<float>(filter.scale),
                        static_cast<float>(filter.delta), static_cast<int>(filter.absolute));
    };
    if (byValue)
        run(runtime::Bytes{weights.data(), weights.size() * sizeof(float)});
    else
        run(runtime::Buffer{runtime::constantBuffer(weights).get(), {}});
    output.commit();
}

} // namespace cv::oclfeat::filters
