// SPDX-License-Identifier: Apache-2.0
#include "corners/response.hpp"

#include "call/dispatch.hpp"

#include <opencv2/core/utils/trace.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/oclfeat/corners.hpp>
#include <opencv2/oclfeat/limits.hpp>

#include <numeric>

namespace cv::oclfeat {
namespace corners {
namespace {

Aperture checkedAperture(const char* function, int ksize)
{
    switch (ksize) {
    case 1:
        return {1, {1}, {0, 1}};
    case 3:
        return {1, {2, 1}, {0, 1}};
    case 5:
        return {2, {6, 4, 1}, {0, 2, 1}};
    case 7:
        return {3, {20, 15, 6, 1}, {0, 5, 4, 1}};
    case FILTER_SCHARR:
        return {1, {10, 3}, {0, 1}};
    default:
        refuse(function, format("ksize is %d; use 1, 3, 5, 7 or FILTER_SCHARR", ksize));
    }
}

/// `second` is null unless the two are gradients.
void respond(Call& call, InputArray src, const Input* second, OutputArray dst,
             const ResponseSpec& spec, int borderType)
{
    const Border border = checkedBorder(call.name, borderType);
    const Input source(src);
    checkDestination(call.name, dst, source.size(), CV_32FC1);

    const auto onDevice = [&] {
        requireDeviceBlock(spec);
        const int reach = std::max(spec.block.width, spec.block.height) + spec.aperture.radius;
        const Point shift = Point(spec.block.width / 2, spec.block.height / 2) - spec.anchor;
        device::Batch batch;
        const auto viewOf = [&](const Input& input) {
            return device::sourceView(batch, input, border, reach).with(border.type, shift);
        };
        const device::View first = viewOf(source);
        const device::View other = second ? viewOf(*second) : first;
        device::Output output(dst, source.size(), CV_32FC1, {&first, &other});
        respondOnDevice(batch, first, other, output.view(), spec);
        output.commit(batch);
        batch.leave();
    };
    const auto onCpu = [&] {
        const cpu::HostSource first(source.host(), border);
        const cpu::HostSource other = second ? cpu::HostSource(second->host(), border) : first;
        cpu::HostOutput output(dst, source.size(), CV_32FC1, {&first.whole, &other.whole});
        respondOnCpu(first, other, output.mat(), spec);
        output.commit();
    };
    call.dispatch(src.isUMat() || dst.isUMat() || (second && second->umat()), onDevice, onCpu);
}

void respondToImage(const char* function, InputArray src, OutputArray dst, Measure measure,
                    int blockSize, int ksize, double k, int borderType)
{
    Call call(function);
    checkGreyImage(function, "src", src, {CV_8U, CV_16U, CV_32F});
    respond(call, src, nullptr, dst,
            checkedResponse(function, src.depth(), measure, blockSize, ksize, k), borderType);
}

} // namespace

ResponseSpec checkedResponse(const char* function, int depth, Measure measure, int blockSize,
                             int ksize, double k)
{
    checkRange(function, "blockSize", blockSize, 1, MAX_BLOCK_SIZE);
    checkFinite(function, "k", k);
    ResponseSpec spec;
    spec.measure = measure;
    spec.k = static_cast<float>(k);
    spec.block = {blockSize, blockSize};
    spec.anchor = {blockSize / 2, blockSize / 2};
    spec.aperture = checkedAperture(function, ksize);

    const double white = fullScale(depth);
    const double divisor = white * blockSize * (ksize == FILTER_SCHARR ? 8 : 1 << (ksize - 1));
    spec.scale = static_cast<float>(1 / (divisor * divisor));
    if (depth == CV_8U) {
        const auto& [radius, smooth, derive] = spec.aperture;
        const double steepest = white * std::accumulate(derive.begin(), derive.end(), 0) *
                                (2 * std::accumulate(smooth.begin(), smooth.end(), 0) - smooth[0]);
        spec.largestSum = steepest * steepest * spec.block.area();
    }
    return spec;
}

} // namespace corners

void cornerHarris(InputArray src, OutputArray dst, int blockSize, int ksize, double k,
                  int borderType)
{
    CV_TRACE_FUNCTION();
    corners::respondToImage("cornerHarris", src, dst, corners::MEASURE_HARRIS, blockSize, ksize, k,
                            borderType);
}

void cornerMinEigenVal(InputArray src, OutputArray dst, int blockSize, int ksize, int borderType)
{
    CV_TRACE_FUNCTION();
    corners::respondToImage("cornerMinEigenVal", src, dst, corners::MEASURE_MIN_EIGEN, blockSize,
                            ksize, 0, borderType);
}

void cornerHarrisFromGradients(InputArray dx, InputArray dy, OutputArray dst, Size blockSize,
                               double k, Point anchor, int borderType)
{
    CV_TRACE_FUNCTION();
    Call call("cornerHarrisFromGradients");
    checkGreyImage(call.name, "dx", dx, {CV_32F, CV_16S});
    checkGreyImage(call.name, "dy", dy, {dx.depth()});
    OCLFEAT_REQUIRE(call.name, dx.size() == dy.size(), "dy is %dx%d; give it the size of dx, %dx%d",
                    dy.cols(), dy.rows(), dx.cols(), dx.rows());
    checkRange(call.name, "blockSize.width", blockSize.width, 1, MAX_BLOCK_SIZE);
    checkRange(call.name, "blockSize.height", blockSize.height, 1, MAX_BLOCK_SIZE);
    checkFinite(call.name, "k", k);
    corners::ResponseSpec spec;
    spec.k = static_cast<float>(k);
    spec.block = blockSize;
    spec.anchor = checkedAnchor(call.name, anchor, blockSize);
    const Input second(dy);
    corners::respond(call, dx, &second, dst, spec, borderType);
}

} // namespace cv::oclfeat
