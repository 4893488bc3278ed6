// SPDX-License-Identifier: Apache-2.0
#include "corners/sub_pixel.hpp"

#include "call/dispatch.hpp"
#include "call/offload.hpp"
#include "device/points.hpp"

#include <opencv2/core/utils/trace.hpp>
#include <opencv2/oclfeat/corners.hpp>
#include <opencv2/oclfeat/limits.hpp>

#include <cmath>

namespace cv::oclfeat {
namespace {

std::vector<float> bellOf(int half)
{
    std::vector<float> bell;
    for (int i = -half; i <= half; ++i) {
        const float offset = static_cast<float>(i) / static_cast<float>(half);
        // In doubles, because C libraries differ in the last bit of expf.
        bell.push_back(static_cast<float>(std::exp(double{-offset * offset})));
    }
    return bell;
}

float floatAtMost(double value)
{
    const auto nearest = static_cast<float>(std::min<double>(value, FLT_MAX));
    return nearest > value ? std::nextafter(nearest, 0.0F) : nearest;
}

} // namespace

corners::SubPixelSpec::SubPixelSpec(const char* function, const char* name, Size image,
                                    Size halfWindow, Size zeroZone, TermCriteria criteria)
    : half(halfWindow)
{
    checkSides(function, name, half, 1, MAX_WINDOW_SIZE / 2);
    const Size least = half * 2 + Size(5, 5);
    OCLFEAT_REQUIRE(function, image.width >= least.width && image.height >= least.height,
                    "the image is %dx%d; %s %dx%d needs at least %dx%d", image.width, image.height,
                    name, half.width, half.height, least.width, least.height);
    checkCriteria(function, criteria);
    const double epsilon =
        (criteria.type & TermCriteria::EPS) != 0 ? std::max(criteria.epsilon, 0.0) : 0;
    rules = {(criteria.type & TermCriteria::COUNT) != 0 ? std::clamp(criteria.maxCount, 1, 100)
                                                        : 100,
             floatAtMost(epsilon * epsilon)};

    const bool hasZone = Rect({}, half).contains(Point(zeroZone));
    const std::vector<float> across = bellOf(half.width);
    const std::vector<float> down = bellOf(half.height);
    weights.reserve(window().area());
    for (int y = -half.height; y <= half.height; ++y)
        for (int x = -half.width; x <= half.width; ++x)
            weights.push_back(hasZone && std::abs(x) <= zeroZone.width &&
                                      std::abs(y) <= zeroZone.height
                                  ? 0
                                  : down[y + half.height] * across[x + half.width]);
}

void cornerSubPix(InputArray image, InputOutputArray corners, Size winSize, Size zeroZone,
                  TermCriteria criteria)
{
    CV_TRACE_FUNCTION();
    Call call("cornerSubPix");
    const Input starts(corners);
    checkPoints(call.name, "corners", starts, CV_32F);
    const int count = countOf(starts);
    if (count == 0) {
        Call::skip("there are no points");
        return;
    }
    checkGreyImage(call.name, "the image", image, {CV_8U, CV_32F});
    const Input source(image);
    const corners::SubPixelSpec spec(call.name, "winSize", source.size(), winSize, zeroZone,
                                     criteria);
    const PointOutput output(call.name, "corners", corners, count, CV_32FC2);

    const auto onDevice = [&] {
        corners::requireDeviceWindow(spec);
        Batch batch(corners);
        const View pixels = device::isolatedView(batch, source);
        const View from = device::pointsOnDevice(batch, starts);
        device::PointResults results({output}, count, {&pixels, &from});
        corners::refineOnDevice(batch, spec, device::constantBuffer(spec.weights), pixels, from,
                                results.column(0), {}, results.header());
        results.finish(batch);
    };
    const auto onCpu = [&] {
        std::vector<Point2f> points = pointsOf<float>(starts);
        corners::refineOnCpu(spec, source.host(), points);
        output.deliver(points.data());
    };
    JobSize size{rates::SUB_PIXEL, 0, static_cast<double>(count) * spec.window().area()};
    size.isExact = source.depth() == CV_8U;
    size.addUpload(source);
    size.addUpload(starts);
    call.dispatch(image.isUMat() || corners.isUMat(), onDevice, onCpu, &size);
}

} // namespace cv::oclfeat
