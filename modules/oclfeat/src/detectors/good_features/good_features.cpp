// SPDX-License-Identifier: Apache-2.0
#include "detectors/good_features/good_features.hpp"

#include "call/dispatch.hpp"
#include "call/offload.hpp"
#include "detectors/checks.hpp"

#include <opencv2/core/utils/trace.hpp>
#include <opencv2/oclfeat/detectors.hpp>

namespace cv::oclfeat {
namespace detectors {
namespace {

corners::ResponseSpec responseOf(const char* function, const GoodFeatureSettings& settings,
                                 int depth)
{
    return corners::checkedResponse(function, depth,
                                    settings.useHarrisDetector ? corners::MEASURE_HARRIS
                                                               : corners::MEASURE_MIN_EIGEN,
                                    settings.blockSize, settings.gradientSize, settings.k);
}

void deliver(const GoodFeatures& found, const GoodFeatureOutputs& outputs)
{
    outputs.checkCount(static_cast<int>(found.points.size()));
    outputs.corners.deliver(found.points);
    if (outputs.qualities)
        outputs.qualities->deliver(found.qualities);
}

} // namespace

void GoodFeatureSettings::check(const char* function) const
{
    checkRange(function, "maxCorners", maxCorners, 0, INT_MAX);
    OCLFEAT_REQUIRE(function, qualityLevel > 0, "qualityLevel is %g; use a share above 0",
                    qualityLevel);
    OCLFEAT_REQUIRE(function, minDistance >= 0, "minDistance is %g; use 0 or more", minDistance);
    checkRange(function, "blockSize", blockSize, 1, MAX_BLOCK_SIZE);
    if (gradientSize > 0)
        checkOdd(function, "gradientSize", gradientSize, MAX_APERTURE_SIZE);
    checkFinite(function, "k", k);
}

void findGoodFeatures(const char* function, InputArray image, bool takesColour, InputArray mask,
                      const GoodFeatureSettings& settings, OutputArray corners,
                      OutputArray qualities)
{
    CV_TRACE_FUNCTION();
    Call call(function);
    settings.check(function);
    GoodFeatureOutputs outputs{{function, "corners", corners, CV_32FC2}, std::nullopt};
    if (qualities.needed())
        outputs.qualities.emplace(function, "cornersQuality", qualities, CV_32FC1);
    if (image.empty()) {
        deliver({}, outputs);
        Call::skipEmptyImage();
        return;
    }
    if (takesColour)
        checkFrame(function, image, {CV_8U, CV_16U, CV_32F});
    else
        checkDetectorImage(function, "the image", image, {CV_8U, CV_16U, CV_32F});
    checkMask(function, mask, image.size());
    const int pixels = image.size().area();
    const GoodFeatureRule rule{responseOf(function, settings, image.depth()),
                               settings.maxCorners == 0 ? pixels
                                                        : std::min(settings.maxCorners, pixels),
                               static_cast<float>(std::min(settings.qualityLevel, 1.0)),
                               settings.minDistance > 1 ? settings.minDistance : 0};

    const Input source(image);
    const Input allowed(mask);
    const auto onCpu = [&] {
        // A separate statement, so that the images are unmapped before a UMat takes the result.
        const GoodFeatures found =
            goodFeaturesOnCpu(filters::greyOnCpu(source), allowed.host(), rule);
        deliver(found, outputs);
    };
    JobSize size{rates::GOOD_FEATURES, pixels};
    size.isExact = source.depth() == CV_8U;
    size.addUpload(source);
    size.addUpload(allowed);
    call.dispatch(
        image.isUMat() || corners.isUMat() || qualities.isUMat(),
        [&] { goodFeaturesOnDevice(source, allowed, rule, outputs); }, onCpu, &size);
}

} // namespace detectors

void goodFeaturesToTrack(InputArray image, OutputArray corners, int maxCorners, double qualityLevel,
                         double minDistance, InputArray mask, int blockSize, bool useHarrisDetector,
                         double k)
{
    oclfeat::goodFeaturesToTrack(image, corners, maxCorners, qualityLevel, minDistance, mask,
                                 noArray(), blockSize, 3, useHarrisDetector, k);
}

void goodFeaturesToTrack(InputArray image, OutputArray corners, int maxCorners, double qualityLevel,
                         double minDistance, InputArray mask, int blockSize, int gradientSize,
                         bool useHarrisDetector, double k)
{
    oclfeat::goodFeaturesToTrack(image, corners, maxCorners, qualityLevel, minDistance, mask,
                                 noArray(), blockSize, gradientSize, useHarrisDetector, k);
}

void goodFeaturesToTrack(InputArray image, OutputArray corners, int maxCorners, double qualityLevel,
                         double minDistance, InputArray mask, OutputArray cornersQuality,
                         int blockSize, int gradientSize, bool useHarrisDetector, double k)
{
    detectors::findGoodFeatures(
        "goodFeaturesToTrack", image, false, mask,
        {maxCorners, qualityLevel, minDistance, blockSize, gradientSize, useHarrisDetector, k},
        corners, cornersQuality);
    // As in OpenCV, an empty result has no shape, and so is None in Python.
    for (const _OutputArray* list : {&corners, &cornersQuality})
        if (list->empty() && !list->fixedSize())
            list->release();
}

} // namespace cv::oclfeat
