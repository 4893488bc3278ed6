// SPDX-License-Identifier: Apache-2.0
// fastScore and FAST; launches opencl/detectors/fast_score.cl.
#include "detectors/fast/fast.hpp"

#include "call/dispatch.hpp"
#include "cpu/image.hpp"
#include "detectors/checks.hpp"
#include "device/tuning.hpp"

#include <opencv2/core/utils/trace.hpp>

namespace cv::oclfeat {

device::Defines detectors::fastDefines(const Shape& shape, bool aligned, int type, FastRule rule)
{
    return device::Defines().tile(shape, aligned).source(type).set("ARC", rule.arcLength);
}

namespace {

using detectors::DeviceMaxima;
using detectors::FastRule;
using device::View;

void scoreOnDevice(const View& src, const View& dst, FastRule rule)
{
    const Shape shape = device::shapeOf(device::Family::fastScore);
    const device::Kernel kernel(programs::fast_score, "fastScore",
                                fastDefines(shape, src.aligned() && dst.aligned(), src.type, rule));
    kernel.runTiles(src.size(), shape, src.with(BORDER_REPLICATE), dst, rule.threshold, rule.bias);
}

KeyPoint keypointAt(Point at, float response)
{
    return {Point2f(at), 7, -1, response};
}

void keypointsOnDevice(const Input& image, FastRule rule, int ties,
                       std::vector<KeyPoint>& keypoints)
{
    const View src = device::isolatedView(image);
    const device::Scratch memory(device::imageBytes(src.size(), src.type));
    const View scores = memory.image(src.size(), src.type);
    scoreOnDevice(src, scores, rule);
    DeviceMaxima maxima(scores, {}, ties,
                        ties == TIES_DROP ? DeviceMaxima::POINTS_AND_SCORES : DeviceMaxima::POINTS);
    const device::DeviceList::Entry* const entries = maxima.list().entries();
    keypoints.resize(maxima.list().count());
    for (size_t i = 0; i < keypoints.size(); ++i)
        keypoints[i] = keypointAt(DeviceMaxima::pointOf(entries[i]),
                                  static_cast<float>(DeviceMaxima::scoreOf(entries[i])));
}

void keypointsOnCpu(const Input& image, FastRule rule, int ties, std::vector<KeyPoint>& keypoints)
{
    const std::vector<detectors::Maximum> corners = fastOnCpu(image.host(), rule, ties);
    keypoints.resize(corners.size());
    for (size_t i = 0; i < keypoints.size(); ++i)
        keypoints[i] = keypointAt(corners[i].at, ties == TIES_DROP ? corners[i].score : 0);
}

} // namespace

void fastScore(InputArray image, OutputArray scores, int threshold, int arcLength)
{
    CV_TRACE_FUNCTION();
    Call call("fastScore");
    detectors::checkFast(call.name, image, threshold, arcLength);
    const Input source(image);
    checkDestination(call.name, scores, source.size(), source.type());
    const FastRule rule{threshold, arcLength};

    const auto onDevice = [&] {
        const View src = device::isolatedView(source);
        device::DeviceOutput output(scores, src.size(), src.type, {&src});
        scoreOnDevice(src, output.view(), rule);
        output.commit();
    };
    const auto onCpu = [&] {
        const Mat src = source.host();
        cpu::HostOutput output(scores, src.size(), src.type(), {&src});
        cpu::Bands(src.size(), 0).run([&](int, Range rows) {
            for (int y = rows.start; y < rows.end; ++y)
                fastRowOnCpu(src, y, rule, output.mat().ptr(y));
        });
        output.commit();
    };
    call.dispatch(image.isUMat() || scores.isUMat(), onDevice, onCpu);
}

void FAST(InputArray image, std::vector<KeyPoint>& keypoints, int threshold, bool nonmaxSuppression,
          int arcLength)
{
    CV_TRACE_FUNCTION();
    Call call("FAST");
    if (image.empty()) {
        keypoints.clear();
        Call::skipEmptyImage();
        return;
    }
    detectors::checkFast(call.name, image, threshold, arcLength);
    const Input source(image);
    const FastRule rule{threshold, arcLength, nonmaxSuppression ? 1 : 0};
    const int ties = nonmaxSuppression ? static_cast<int>(TIES_DROP) : detectors::TIES_UNTESTED;
    call.dispatch(
        image.isUMat(), [&] { keypointsOnDevice(source, rule, ties, keypoints); },
        [&] { keypointsOnCpu(source, rule, ties, keypoints); });
}

} // namespace cv::oclfeat
