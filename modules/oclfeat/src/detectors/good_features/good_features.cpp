// SPDX-License-Identifier: Apache-2.0
#include "detectors/good_features/good_features.hpp"

#include "call/dispatch.hpp"
#include "call/point_list.hpp"
#include "detectors/checks.hpp"

#include <opencv2/core/utils/trace.hpp>
#include <opencv2/oclfeat/detectors.hpp>

namespace cv::oclfeat {
namespace {

detectors::GoodFeatureRule ruleFor(Size size, const corners::ResponseSpec& response, int maxCorners,
                                   double qualityLevel, double minDistance)
{
    return {response, maxCorners == 0 ? size.area() : std::min(maxCorners, size.area()),
            static_cast<float>(std::min(qualityLevel, 1.0)), minDistance > 1 ? minDistance : 0};
}

} // namespace

void goodFeaturesToTrack(InputArray image, OutputArray corners, int maxCorners, double qualityLevel,
                         double minDistance, InputArray mask, int blockSize, bool useHarrisDetector,
                         double k)
{
    CV_TRACE_FUNCTION();
    Call call("goodFeaturesToTrack");
    checkRange(call.name, "maxCorners", maxCorners, 0, INT_MAX);
    OCLFEAT_REQUIRE(call.name, qualityLevel > 0, "qualityLevel is %g; use a share above 0",
                    qualityLevel);
    OCLFEAT_REQUIRE(call.name, minDistance >= 0, "minDistance is %g; use 0 or more", minDistance);
    checkPointDestination(call.name, corners, {CV_32FC2, CV_32SC2, CV_64FC2});
    if (image.empty()) {
        corners.release();
        Call::skipEmptyImage();
        return;
    }
    detectors::checkDetectorImage(call.name, "the image", image, {CV_8U, CV_16U, CV_32F});
    detectors::checkMask(call.name, mask, image.size());
    const detectors::GoodFeatureRule rule =
        ruleFor(image.size(),
                corners::checkedResponse(call.name, image.depth(),
                                         useHarrisDetector ? corners::MEASURE_HARRIS
                                                           : corners::MEASURE_MIN_EIGEN,
                                         blockSize, 3, k),
                maxCorners, qualityLevel, minDistance);

    const Input source(image);
    const Input allowed(mask);
    const auto onCpu = [&] {
        // Apart, so that the images are no longer mapped when a UMat takes the result.
        const std::vector<Point2f> points = goodFeaturesOnCpu(source.host(), allowed.host(), rule);
        returnPoints(points, corners);
    };
    call.dispatch(
        image.isUMat() || corners.isUMat(),
        [&] { goodFeaturesOnDevice(source, allowed, rule, corners); }, onCpu);
}

} // namespace cv::oclfeat
