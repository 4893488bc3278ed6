// SPDX-License-Identifier: Apache-2.0
#include "detectors/checks.hpp"
#include "detectors/detector.hpp"
#include "detectors/fast/fast.hpp"

#include <opencv2/core/utils/trace.hpp>

namespace cv::oclfeat {
namespace {

/// The keys are those of OpenCV's class.
struct StoredFast {
    struct Settings {
        int threshold;
        bool nonmaxSuppression;
        FastFeatureDetector::DetectorType type;
    };
    static constexpr const char* NAME = "FastFeatureDetector";

    static void check(const Settings& settings)
    {
        checkRange(NAME, "type", settings.type, FastFeatureDetector::TYPE_5_8,
                   FastFeatureDetector::TYPE_9_16);
    }

    template <typename Some, typename Visit>
    static void forEachKey(Some& settings, Visit& visit)
    {
        visit("threshold", settings.threshold);
        visit("nonmaxSuppression", settings.nonmaxSuppression);
        visit("type", settings.type, ValueNames{"TYPE_5_8", "TYPE_7_12", "TYPE_9_16"});
    }
};

class FastDetectorImpl final : public detectors::Undescribed<FastFeatureDetector, StoredFast> {
public:
    using Undescribed::detect;
    using Undescribed::Undescribed;

    void detect(InputArray image, std::vector<KeyPoint>& keypoints, InputArray mask) override
    {
        find(image, keypoints, mask, nullptr);
    }

    void find(InputArray image, std::vector<KeyPoint>& keypoints, InputArray mask,
              detectors::PackedCorners* packed) const
    {
        CV_TRACE_FUNCTION();
        Call call(StoredFast::NAME);
        if (!image.empty())
            detectors::checkFrame(call.name, image, {CV_8U, CV_16U});
        const auto [threshold, suppresses, type] = settings();
        detectors::findFastKeypoints(call, image, mask, threshold, suppresses, type, keypoints,
                                     packed);
    }

    void setThreshold(int threshold) override { set(&Settings::threshold, threshold); }
    int getThreshold() const override { return settings().threshold; }
    void setNonmaxSuppression(bool isOn) override { set(&Settings::nonmaxSuppression, isOn); }
    bool getNonmaxSuppression() const override { return settings().nonmaxSuppression; }
    void setType(DetectorType type) override { set(&Settings::type, type); }
    DetectorType getType() const override { return settings().type; }
};

} // namespace

void detectors::detect(Feature2D& detector, InputArray image, std::vector<KeyPoint>& keypoints,
                       InputArray mask, PackedCorners* packed)
{
    if (const auto* const own = dynamic_cast<FastDetectorImpl*>(&detector))
        own->find(image, keypoints, mask, packed);
    else
        detector.detect(image, keypoints, mask);
}

Ptr<FastFeatureDetector> FastFeatureDetector::create(int threshold, bool nonmaxSuppression,
                                                     cv::FastFeatureDetector::DetectorType type)
{
    return makePtr<FastDetectorImpl>(StoredFast::Settings{threshold, nonmaxSuppression, type});
}

} // namespace cv::oclfeat
