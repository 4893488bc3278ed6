// SPDX-License-Identifier: Apache-2.0
#include "detectors/detector.hpp"
#include "detectors/good_features/good_features.hpp"

namespace cv::oclfeat {
namespace {

/// The keys are those of OpenCV's class.
struct StoredGftt {
    using Settings = detectors::GoodFeatureSettings;
    static constexpr const char* NAME = "GFTTDetector";

    static void check(const Settings& settings) { settings.check(NAME); }

    template <typename Some, typename Visit>
    static void forEachKey(Some& settings, Visit& visit)
    {
        visit("nfeatures", settings.maxCorners);
        visit("qualityLevel", settings.qualityLevel);
        visit("minDistance", settings.minDistance);
        visit("blockSize", settings.blockSize);
        visit("gradSize", settings.gradientSize);
        visit("useHarrisDetector", settings.useHarrisDetector);
        visit("k", settings.k);
    }
};

class GfttDetectorImpl final : public detectors::Undescribed<GFTTDetector, StoredGftt> {
public:
    using Undescribed::detect;
    using Undescribed::Undescribed;

    void detect(InputArray image, std::vector<KeyPoint>& keypoints, InputArray mask) override
    {
        const Settings own = settings();
        std::vector<Point2f> corners;
        std::vector<float> qualities;
        detectors::findGoodFeatures(StoredGftt::NAME, image, true, mask, own, corners, qualities);
        keypoints.resize(corners.size());
        for (size_t i = 0; i < corners.size(); ++i)
            keypoints[i] = {corners[i], static_cast<float>(own.blockSize), -1, qualities[i]};
    }

    void setMaxFeatures(int most) override { set(&Settings::maxCorners, most); }
    int getMaxFeatures() const override { return settings().maxCorners; }
    void setQualityLevel(double share) override { set(&Settings::qualityLevel, share); }
    double getQualityLevel() const override { return settings().qualityLevel; }
    void setMinDistance(double distance) override { set(&Settings::minDistance, distance); }
    double getMinDistance() const override { return settings().minDistance; }
    void setBlockSize(int side) override { set(&Settings::blockSize, side); }
    int getBlockSize() const override { return settings().blockSize; }
    void setGradientSize(int side) { set(&Settings::gradientSize, side); }
    int getGradientSize() { return settings().gradientSize; }
    void setHarrisDetector(bool isOn) override { set(&Settings::useHarrisDetector, isOn); }
    bool getHarrisDetector() const override { return settings().useHarrisDetector; }
    void setK(double k) override { set(&Settings::k, k); }
    double getK() const override { return settings().k; }
};

} // namespace

Ptr<GFTTDetector> GFTTDetector::create(int maxCorners, double qualityLevel, double minDistance,
                                       int blockSize, bool useHarrisDetector, double k)
{
    return create(maxCorners, qualityLevel, minDistance, blockSize, 3, useHarrisDetector, k);
}

Ptr<GFTTDetector> GFTTDetector::create(int maxCorners, double qualityLevel, double minDistance,
                                       int blockSize, int gradientSize, bool useHarrisDetector,
                                       double k)
{
    return makePtr<GfttDetectorImpl>(StoredGftt::Settings{
        maxCorners, qualityLevel, minDistance, blockSize, gradientSize, useHarrisDetector, k});
}

} // namespace cv::oclfeat
