// SPDX-License-Identifier: Apache-2.0
#include "track/track_pictures.hpp"

#include "common/display.hpp"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <charconv>
#include <utility>

namespace samples {
namespace {

using cv::oclfeat::Track;
using Trails = TrackPictures::Trails;

/// 0 if the name lacks the label, or a number after it.
int numberAfter(const std::string& label, const std::string& name)
{
    int number = 0;
    if (const size_t at = name.find(label); at != std::string::npos)
        std::from_chars(name.data() + at + label.size(), name.data() + name.size(), number);
    return std::max(number, 0);
}

Trails extended(Trails trails, const Tracks& tracks)
{
    constexpr size_t trailLength = 20;
    Trails live;
    for (const Track& track : tracks) {
        std::vector<cv::Point>& trail = live[track.id] = std::move(trails[track.id]);
        if (trail.size() == trailLength)
            trail.erase(trail.begin());
        trail.emplace_back(track.point);
    }
    return live;
}

/// A track starts red and turns through yellow to green as it lasts.
cv::Mat tracksView(const cv::Mat& picture, const Tracks& tracks, const Trails& trails)
{
    cv::Mat view = picture.clone();
    const int stroke = strokeWidth(view.size());
    for (const Track& track : tracks) {
        const double maturity = std::min(track.age / 4.0, 2.0);
        const cv::Scalar colour(40, 255 * std::min(0.2 + maturity, 1.0),
                                255 * std::min(2 - maturity, 1.0));
        const std::vector<cv::Point>& trail = trails.at(track.id);
        cv::polylines(view, trail, false, colour, stroke, cv::LINE_AA);
        cv::circle(view, trail.back(), 2 * stroke, colour, cv::FILLED, cv::LINE_AA);
    }
    return view;
}

} // namespace

TrackPictures::TrackPictures(fs::path folder, int every, const std::vector<double>& expectedFrames,
                             const Outputs& outputs)
    : folder_(std::move(folder)), every_(every), trails_(expectedFrames.size())
{
    const bool namesCamera = trails_.size() > 1;
    for (const fs::path& path : listPictures(folder_)) {
        const size_t camera = numberAfter("camera", path.stem().string());
        const int frame = numberAfter("frame_", path.stem().string());
        const bool isNamedAlike = path == pathOf(camera, frame, namesCamera);
        if (!isNamedAlike && path != pathOf(camera, frame, !namesCamera))
            continue;
        const bool isExpected =
            isNamedAlike && camera < trails_.size() && frame < expectedFrames[camera];
        if ((isExpected && isDrawn(frame)) || isOwn(path))
            outputs.claim(path);
        stale_.insert(path);
    }
}

void TrackPictures::add(size_t camera, int frame, const cv::Mat& picture, const Tracks& tracks)
{
    trails_[camera] = extended(std::move(trails_[camera]), tracks);
    if (!isDrawn(frame))
        return;
    const fs::path path = pathOf(camera, frame, trails_.size() > 1);
    writeOwnPicture(path, tracksView(picture, tracks, trails_[camera]));
    stale_.erase(path);
}

void TrackPictures::removeStale() const
{
    for (const fs::path& path : stale_)
        removeIfOwn(path);
}

fs::path TrackPictures::pathOf(size_t camera, int frame, bool namesCamera) const
{
    const std::string prefix = namesCamera ? "camera" + std::to_string(camera) + '_' : "";
    return folder_ / (prefix + cv::format("frame_%06d.jpg", frame));
}

} // namespace samples
