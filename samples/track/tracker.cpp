// SPDX-License-Identifier: Apache-2.0
#include "track/tracker.hpp"

#include <opencv2/imgproc.hpp>
#include <opencv2/video/tracking.hpp>

#include <utility>

namespace samples {
namespace {

constexpr size_t trailLength = 20;
/// A point followed forwards and then backwards must return within this many pixels.
constexpr double roundTripTolerance = 0.5;
/// Of two tracks that come this close, the younger ends.
constexpr int mergeRadius = 3;

} // namespace

Tracker::Tracker(const cv::oclfeat::GridDetector::Params& params)
    : detector_(cv::oclfeat::GridDetector::create(params))
{
}

void Tracker::advance(const cv::Mat& grey)
{
    if (grey.size() != previous_.size())
        tracks_.clear();
    if (!tracks_.empty())
        follow(grey);
    replenish(grey);
    grey.copyTo(previous_);
}

std::vector<cv::Point2f> Tracker::positions() const
{
    std::vector<cv::Point2f> points;
    points.reserve(tracks_.size());
    for (const Track& track : tracks_)
        points.push_back(track.trail.back());
    return points;
}

void Tracker::follow(const cv::Mat& grey)
{
    const std::vector<cv::Point2f> before = positions();
    std::vector<cv::Point2f> after;
    std::vector<cv::Point2f> back;
    std::vector<uchar> foundAfter;
    std::vector<uchar> foundBack;
    cv::calcOpticalFlowPyrLK(previous_, grey, before, after, foundAfter, cv::noArray());
    cv::calcOpticalFlowPyrLK(grey, previous_, after, back, foundBack, cv::noArray());

    const cv::Rect2f inside(cv::Point2f(), grey.size() - cv::Size(1, 1));
    cv::Mat occupied = cv::Mat::zeros(grey.size(), CV_8UC1);
    std::vector<Track> survivors;
    for (size_t i = 0; i < tracks_.size(); ++i) {
        const bool followed = foundAfter[i] != 0 && foundBack[i] != 0 &&
                              cv::norm(back[i] - before[i]) < roundTripTolerance;
        if (!followed || !inside.contains(after[i]) || occupied.at<uchar>(after[i]) != 0)
            continue;
        cv::circle(occupied, after[i], mergeRadius, cv::Scalar(255), cv::FILLED);
        Track& track = survivors.emplace_back(std::move(tracks_[i]));
        ++track.age;
        if (track.trail.size() == trailLength)
            track.trail.erase(track.trail.begin());
        track.trail.push_back(after[i]);
    }
    tracks_ = std::move(survivors);
}

void Tracker::replenish(const cv::Mat& grey)
{
    std::vector<cv::KeyPoint> fresh;
    detector_->replenish(upload_(grey), positions(), fresh);
    for (const cv::KeyPoint& keypoint : fresh)
        tracks_.push_back({nextId_++, 0, {keypoint.pt}});
}

} // namespace samples
