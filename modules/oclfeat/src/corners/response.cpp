// SPDX-License-Identifier: Apache-2.0
#include "corners/response.hpp"

#include "call/dispatch.hpp"
#include "cpu/planes.hpp"
#include "filters/linear_filter.hpp"

#include <opencv2/core/utils/trace.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/oclfeat/corners.hpp>
#include <opencv2/oclfeat/limits.hpp>

#include <numeric>

namespace cv::oclfeat {
namespace corners {
namespace {

/// As in OpenCV, any ksize below 1 means Scharr's.
Aperture checkedAperture(const char* function, int ksize)
{
    if (ksize <= 0)
        return {1, {10, 3}, {0, 1}};
    checkOdd(function, "ksize", ksize, MAX_APERTURE_SIZE);
    if (ksize == 1)
        return {1, {1}, {0, 1}};
    Aperture aperture;
    aperture.radius = ksize / 2;
    const auto outerHalf = [&](int order, Aperture::Taps& half) {
        const std::vector<double> taps = filters::sobelTaps(ksize, order);
        for (int n = 0; n <= aperture.radius; ++n)
            half[n] = static_cast<int>(taps[aperture.radius + n]);
    };
    outerHalf(0, aperture.smooth);
    outerHalf(1, aperture.derive);
    aperture.unit = aperture.isLarge() ? 1.0 / (1 << aperture.radius) : 1;
    return aperture;
}

/// Integers are summed in doubles, and so exactly, where the device's rounding need not be matched.
bool prefersDoubles(int depth, Size block)
{
    return depth != CV_32F && std::max(block.width, block.height) > MAX_DEVICE_BLOCK_SIZE;
}

/// `second` is null unless the sources are the gradients dx and dy.
void respond(Call& call, InputArray src, const Input* second, OutputArray dst,
             const ResponseSpec& spec, int borderType)
{
    const Border border = checkedBorder(call.name, borderType);
    const Input source(src);
    checkDestination(call.name, dst, source.extent(), CV_32FC1);

    const auto onDevice = [&] {
        requireDeviceBlock(spec);
        const int reach = std::max(spec.block.width, spec.block.height) + spec.aperture.radius;
        const Point shift = Point(spec.block.width / 2, spec.block.height / 2) - spec.anchor;
        Batch batch(dst);
        const auto viewOf = [&](const Input& input) {
            return device::sourceView(batch, input, border, reach).with(border.type, shift);
        };
        const View first = viewOf(source);
        const View other = second ? viewOf(*second) : first;
        device::Output output(dst, source.extent(), CV_32FC1, {&first, &other});
        respondOnDevice(batch, first, other, output.view(), spec);
        output.commit(batch);
        batch.leave();
    };
    const auto onPlane = [&](OutputArray result, const Input& dx, const Input& dy) {
        const cpu::HostSource first(dx.host(), border);
        const cpu::HostSource other = second ? cpu::HostSource(dy.host(), border) : first;
        cpu::HostOutput output(result, dx.size(), CV_32FC1, {&first.whole, &other.whole});
        respondOnCpu(first, other, output.mat(), spec);
        output.commit();
    };
    const auto onCpu = [&] {
        cpu::mapPlanes(dst, source.extent(), CV_32FC1, onPlane, source, second ? *second : source);
    };
    call.dispatch(src.isUMat() || dst.isUMat() || (second && second->umat()), onDevice, onCpu);
}

void respondToImage(const char* function, InputArray src, OutputArray dst, Measure measure,
                    int blockSize, int ksize, double k, int borderType)
{
    Call call(function);
    checkImageOrStack(function, "src", src);
    checkGrey(function, "src", src, {CV_8U, CV_16U, CV_32F});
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

    spec.needsDoubles = prefersDoubles(depth, spec.block) || spec.aperture.isLarge();

    const auto& [radius, smooth, derive, unit] = spec.aperture;
    const double white = fullScale(depth);
    const int gain = ksize < 0 ? 8 : ksize == 0 ? 4 : 1 << (ksize - 1);
    const double divisor = white * blockSize * gain * unit * unit;
    spec.scale = static_cast<float>(1 / (divisor * divisor));
    if (depth != CV_32F) {
        const double steepest =
            white * std::accumulate(derive.begin(), derive.end(), 0) *
            (2 * std::accumulate(smooth.begin(), smooth.end(), 0.0) - smooth[0]);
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
    checkImageOrStack(call.name, "dx", dx);
    checkGrey(call.name, "dx", dx, {CV_32F, CV_16S});
    checkImageOrStack(call.name, "dy", dy);
    checkGrey(call.name, "dy", dy, {dx.depth()});
    OCLFEAT_REQUIRE(call.name, extentOf(dx) == extentOf(dy), "dy is %s; give it the size of dx, %s",
                    extentOf(dy).text().c_str(), extentOf(dx).text().c_str());
    checkRange(call.name, "blockSize.width", blockSize.width, 1, MAX_BLOCK_SIZE);
    checkRange(call.name, "blockSize.height", blockSize.height, 1, MAX_BLOCK_SIZE);
    checkFinite(call.name, "k", k);
    corners::ResponseSpec spec;
    spec.k = static_cast<float>(k);
    spec.block = blockSize;
    spec.needsDoubles = corners::prefersDoubles(dx.depth(), blockSize);
    spec.anchor = checkedAnchor(call.name, anchor, blockSize);
    const Input second(dy);
    corners::respond(call, dx, &second, dst, spec, borderType);
}

} // namespace cv::oclfeat
