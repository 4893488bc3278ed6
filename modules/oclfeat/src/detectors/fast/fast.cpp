// SPDX-License-Identifier: Apache-2.0
// fastScore and FAST.
#include "detectors/fast/fast.hpp"

#include "call/offload.hpp"
#include "cpu/planes.hpp"
#include "detectors/checks.hpp"

#include <opencv2/core/utils/trace.hpp>

namespace cv::oclfeat {

void detectors::findFastKeypoints(Call& call, InputArray image, InputArray mask, int threshold,
                                  bool suppresses, int type, std::vector<KeyPoint>& keypoints,
                                  PackedCorners* packed)
{
    if (image.empty()) {
        keypoints.clear();
        Call::skipEmptyImage();
        return;
    }
    checkMask(call.name, mask, image.size());
    const bool isSmallRing = type < cv::FastFeatureDetector::TYPE_9_16;
    OCLFEAT_REQUIRE(call.name, !isSmallRing || image.depth() == CV_8U,
                    "the image is %s; TYPE_5_8 and TYPE_7_12 take CV_8U",
                    typeToString(image.type()).c_str());
    const Input source(image);
    const Input allowed(mask);
    const int arcLength = type >= 9 ? type : 5 + 2 * type; // OpenCV's types count from 0.
    const FastRule rule{std::clamp(threshold, 0, static_cast<int>(fullScale(image.depth()))),
                        arcLength, suppresses ? 1 : 0};
    const int ties = suppresses ? static_cast<int>(TIES_DROP) : TIES_UNTESTED;

    Mat allowedOnHost;
    const auto onDevice = [&] {
        if (isSmallRing)
            throw Declined("the device takes only the ring of 16 pixels");
        const PackedCorners found = cornersOnDevice(source, rule, ties, allowed, allowedOnHost);
        if (packed && allowed.empty())
            *packed = found;
        else
            cpu::convertList(found.first, found.count, keypoints, Unpack());
    };
    const auto onCpu = [&] {
        allowedOnHost.release();
        keypointsOnCpu(filters::greyOnCpu(source), rule, ties, keypoints);
    };
    JobSize size{rates::FAST, source.size().area()};
    size.addUpload(source);
    call.dispatch(image.isUMat(), onDevice, onCpu, &size);
    KeyPointsFilter::runByPixelsMask(keypoints,
                                     allowedOnHost.empty() ? allowed.host() : allowedOnHost);
}

void fastScore(InputArray image, OutputArray scores, int threshold, int arcLength)
{
    CV_TRACE_FUNCTION();
    Call call("fastScore");
    checkImageOrStack(call.name, "the image", image);
    checkGrey(call.name, "the image", image, {CV_8U, CV_16U});
    detectors::checkPixelCount(call.name, Extent(extentOf(image).size).pixels());
    detectors::checkThreshold(call.name, threshold, image.depth());
    checkRange(call.name, "arcLength", arcLength, 9, 12);
    const Input source(image);
    checkDestination(call.name, scores, source.extent(), source.type());
    const detectors::FastRule rule{threshold, arcLength};
    const auto onCpu = [&](OutputArray result, const Input& plane) {
        scoresOnCpu(plane.host(), rule, result);
    };
    call.dispatch(
        image.isUMat() || scores.isUMat(), [&] { scoresOnDevice(source, rule, scores); },
        [&] { cpu::mapPlanes(scores, source.extent(), source.type(), onCpu, source); });
}

void detectors::fast(InputArray image, std::vector<KeyPoint>& keypoints, int threshold,
                     bool suppresses, int arcLength, PackedCorners* packed)
{
    CV_TRACE_FUNCTION();
    Call call("FAST");
    OCLFEAT_REQUIRE(
        call.name,
        (arcLength >= 9 && arcLength <= 12) || (arcLength >= cv::FastFeatureDetector::TYPE_5_8 &&
                                                arcLength <= cv::FastFeatureDetector::TYPE_9_16),
        "arcLength is %d; use 9 to 12, or one of FastFeatureDetector's types", arcLength);
    if (!image.empty())
        checkDetectorImage(call.name, "the image", image, {CV_8U, CV_16U});
    findFastKeypoints(call, image, noArray(), threshold, suppresses, arcLength, keypoints, packed);
}

void FAST(InputArray image, std::vector<KeyPoint>& keypoints, int threshold, bool nonmaxSuppression,
          int arcLength)
{
    detectors::fast(image, keypoints, threshold, nonmaxSuppression, arcLength, nullptr);
}

} // namespace cv::oclfeat
