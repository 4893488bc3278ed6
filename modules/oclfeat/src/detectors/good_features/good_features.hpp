// SPDX-License-Identifier: Apache-2.0
// goodFeaturesToTrack, for the function and for GFTTDetector.
#pragma once

#include "call/point_list.hpp"
#include "corners/response.hpp"
#include "detectors/nms/nms.hpp"

#include <optional>
#include <vector>

namespace cv::oclfeat::detectors {

/// The function's arguments.
struct GoodFeatureSettings {
    void check(const char* function) const;

    int maxCorners;
    double qualityLevel;
    double minDistance;
    int blockSize;
    int gradientSize;
    bool useHarrisDetector;
    double k;
};

/// A whole call. The image may be in colour only if it `takesColour`.
void findGoodFeatures(const char* function, InputArray image, bool takesColour, InputArray mask,
                      const GoodFeatureSettings& settings, OutputArray corners,
                      OutputArray qualities);

/// What the settings mean for an image.
struct GoodFeatureRule {
    corners::ResponseSpec response;
    int wanted;         ///< At most the number of pixels.
    float quality;      ///< At most 1.
    double minDistance; ///< 0 if it parts no two pixels.
};

struct GoodFeatureOutputs {
    /// Refuses a length that either cannot take, before one of them is touched.
    void checkCount(int count) const
    {
        corners.checkCount(count);
        if (qualities)
            qualities->checkCount(count);
    }

    ListOutput corners;
    std::optional<ListOutput> qualities;
};

void goodFeaturesOnDevice(const Input& image, const Input& mask, const GoodFeatureRule& rule,
                          const GoodFeatureOutputs& outputs);
std::vector<Maximum> goodFeaturesOnCpu(const Mat& image, const Mat& mask,
                                       const GoodFeatureRule& rule);

} // namespace cv::oclfeat::detectors
