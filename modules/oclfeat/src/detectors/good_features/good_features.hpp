// SPDX-License-Identifier: Apache-2.0
// goodFeaturesToTrack, for the function and for GFTTDetector.
#pragma once

#include "call/point_list.hpp"
#include "corners/response.hpp"
#include "detectors/nms/nms.hpp"

#include <optional>
#include <vector>

namespace cv::oclfeat::detectors {

/// The arguments of goodFeaturesToTrack.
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

/// Implements a whole call, checks included. Colour images are accepted only if `takesColour`.
void findGoodFeatures(const char* function, InputArray image, bool takesColour, InputArray mask,
                      const GoodFeatureSettings& settings, OutputArray corners,
                      OutputArray qualities);

/// The settings, resolved for one image.
struct GoodFeatureRule {
    corners::ResponseSpec response;
    int wanted;         ///< The most corners to return, capped at the number of pixels.
    float quality;      ///< qualityLevel, capped at 1.
    double minDistance; ///< In pixels; 0 if it is too small to reject any corner.
};

struct GoodFeatureOutputs {
    /// Throws if either output cannot hold `count` values. Call it before writing to either.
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

struct GoodFeatures {
    std::vector<Point2f> points;
    std::vector<float> qualities;
};

GoodFeatures goodFeaturesOnCpu(const Mat& image, const Mat& mask, const GoodFeatureRule& rule);

} // namespace cv::oclfeat::detectors
