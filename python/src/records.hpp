// SPDX-License-Identifier: Apache-2.0
// Keypoints and matches. They are cv2's where it is installed, since its functions take no others.
#pragma once

#include "columns.hpp"

namespace binding {

constexpr Table<cv::KeyPoint, &cv::KeyPoint::pt, &cv::KeyPoint::size, &cv::KeyPoint::angle,
                &cv::KeyPoint::response, &cv::KeyPoint::octave, &cv::KeyPoint::class_id>
    KEYPOINTS("KeyPoints");
constexpr Table<cv::DMatch, &cv::DMatch::queryIdx, &cv::DMatch::trainIdx, &cv::DMatch::imgIdx,
                &cv::DMatch::distance>
    MATCHES("Matches");

template <>
struct Convert<cv::KeyPoint> : Defaultable {
    static constexpr auto NAME = const_name("KeyPoint");
    static bool claims(nb::handle value)
    {
        return !isSequence(value) || (nb::hasattr(value, "pt") && !KEYPOINTS.isClassOf(value));
    }
    static cv::KeyPoint from(const Argument& given);
    static nb::object to(const cv::KeyPoint& keypoint);
};

template <>
struct Convert<std::vector<cv::KeyPoint>> : ConvertList<cv::KeyPoint> {
    static std::vector<cv::KeyPoint> from(const Argument& given)
    {
        return KEYPOINTS.isClassOf(given.value) ? KEYPOINTS.fromArrays(given)
                                                : ConvertList::from(given);
    }
};

template <>
struct Convert<cv::DMatch> {
    static constexpr auto NAME = const_name("DMatch");
    static nb::object to(const cv::DMatch& match);
};

} // namespace binding
