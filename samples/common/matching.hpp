// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <opencv2/core/ocl.hpp>
#include <opencv2/oclfeat/matching.hpp>

namespace samples {

struct Matching {
    cv::Point2f inFirst(const cv::DMatch& match) const { return first[match.queryIdx].pt; }
    cv::Point2f inSecond(const cv::DMatch& match) const { return second[match.trainIdx].pt; }

    std::vector<cv::KeyPoint> first, second;
    std::vector<cv::DMatch> matches;
};

/// A match is a nearest descriptor that is clearly nearer than the second. Unlike a cross-check,
/// that does not depend on the keypoints' order. As UMats, the descriptors stay on the device.
template <typename Image, typename Matcher>
Matching matchWith(cv::Feature2D& describer, const cv::Mat& first, const cv::Mat& second)
{
    constexpr float ratio = 0.8F;
    Matching found;
    Image picture, query, train;
    first.copyTo(picture);
    describer.detectAndCompute(picture, cv::noArray(), found.first, query);
    second.copyTo(picture);
    describer.detectAndCompute(picture, cv::noArray(), found.second, train);
    std::vector<std::vector<cv::DMatch>> nearest;
    if (!query.empty() && !train.empty())
        Matcher(cv::NORM_HAMMING).knnMatch(query, train, nearest, 2);
    for (const std::vector<cv::DMatch>& two : nearest)
        if (two.size() == 2 && two[0].distance < ratio * two[1].distance)
            found.matches.push_back(two[0]);
    return found;
}

/// With oclfeat's matcher, on the OpenCL device if there is one.
inline Matching matchPictures(cv::Feature2D& describer, const cv::Mat& first, const cv::Mat& second)
{
    using cv::oclfeat::BFMatcher;
    return cv::ocl::useOpenCL() ? matchWith<cv::UMat, BFMatcher>(describer, first, second)
                                : matchWith<cv::Mat, BFMatcher>(describer, first, second);
}

} // namespace samples
