// SPDX-License-Identifier: Apache-2.0
// How good the corners and matches of two views are, by their true homography.
#pragma once

#include "common/matching.hpp"
#include "repeatability/pairs.hpp"

#include <algorithm>
#include <tuple>

namespace samples {

using Points = std::vector<cv::Point2f>;

inline cv::Point2f project(const cv::Matx33d& homography, cv::Point2f point)
{
    const cv::Vec3d p = homography * cv::Vec3d(point.x, point.y, 1);
    return cv::Point2d(p[0] / p[2], p[1] / p[2]);
}

inline Points visibleIn(cv::Size other, const cv::Matx33d& toOther, Points points)
{
    const cv::Rect2f frame(cv::Point2f(), other);
    const auto hidden = [&](cv::Point2f point) { return !frame.contains(project(toOther, point)); };
    points.erase(std::remove_if(points.begin(), points.end(), hidden), points.end());
    return points;
}

/// One-to-one matches, nearest first, over the shorter list of corners that both views show.
inline double repeatability(const ViewPair& pair, const Points& inFirst, const Points& inSecond,
                            double tolerance)
{
    const Points first = visibleIn(pair.second.size(), pair.homography, inFirst);
    const Points second = visibleIn(pair.first.size(), pair.homography.inv(), inSecond);
    std::vector<std::tuple<double, size_t, size_t>> candidates;
    for (size_t i = 0; i < first.size(); ++i) {
        const cv::Point2f expected = project(pair.homography, first[i]);
        for (size_t j = 0; j < second.size(); ++j) {
            const double distance = cv::norm(expected - second[j]);
            if (distance <= tolerance)
                candidates.emplace_back(distance, i, j);
        }
    }
    std::sort(candidates.begin(), candidates.end());
    std::vector<bool> firstMatched(first.size());
    std::vector<bool> secondMatched(second.size());
    int matches = 0;
    for (const auto& [distance, i, j] : candidates) {
        if (!firstMatched[i] && !secondMatched[j]) {
            firstMatched[i] = secondMatched[j] = true;
            ++matches;
        }
    }
    const auto possible = static_cast<double>(std::min(first.size(), second.size()));
    return possible > 0 ? 100 * matches / possible : 0;
}

/// The share of the picture's cells that hold a corner.
inline double coverage(cv::Size size, const Points& points)
{
    constexpr int side = 32;
    cv::Mat cells =
        cv::Mat::zeros(cv::divUp(size.height, side), cv::divUp(size.width, side), CV_8U);
    for (const cv::Point2f& point : points)
        cells.at<uchar>(cvFloor(point.y / side), cvFloor(point.x / side)) = 100;
    return cv::mean(cells)[0];
}

/// The matches that the homography confirms.
inline int rightMatches(const ViewPair& pair, const Matching& found, double tolerance)
{
    return std::count_if(found.matches.begin(), found.matches.end(), [&](const cv::DMatch& match) {
        const cv::Point2f expected = project(pair.homography, found.inFirst(match));
        return cv::norm(expected - found.inSecond(match)) <= tolerance;
    });
}

} // namespace samples
