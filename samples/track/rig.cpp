// SPDX-License-Identifier: Apache-2.0
#include "track/rig.hpp"

#include "common/time_table.hpp"

#include <opencv2/core/ocl.hpp>
#include <opencv2/oclfeat/limits.hpp>

#include <algorithm>

namespace samples {

Rig::Result Rig::track(const std::vector<cv::Mat>& greys)
{
    // The largest frames go last, so that lastPath() tells of those most likely to fall back.
    std::map<int, std::vector<size_t>> groups;
    for (size_t i = 0; i < greys.size(); ++i) {
        if (greys[i].empty())
            continue;
        const Params params = paramsFor(greys[i].size());
        chooseTracker(cameras_[i], params);
        groups[params.maxTracks].push_back(i);
    }
    Result result{std::vector<Tracks>(greys.size())};
    for (const auto& group : groups) {
        std::vector<Tracks> tracks;
        result.seconds += secondsFor([&] { tracks = trackTogether(group.second, greys); });
        for (const size_t i : group.second)
            result.tracks[i] = renumbered(cameras_[i], std::move(tracks[i]));
    }
    return result;
}

Rig::Params Rig::paramsFor(cv::Size frame) const
{
    Params params = params_;
    const int side = params.detector.cellSize.width;
    params.maxTracks = static_cast<int>(
        std::min<int64>(int64{cv::divUp(frame.width, side)} * cv::divUp(frame.height, side),
                        cv::oclfeat::MAX_TRACKS));
    return params;
}

void Rig::chooseTracker(Camera& camera, const Params& params)
{
    auto tracker = trackers_[params.maxTracks].lock();
    if (!tracker)
        trackers_[params.maxTracks] = tracker = cv::oclfeat::FeatureTracker::create(params);
    if (camera.tracker && camera.tracker != tracker) {
        // Or these tracks would go on if the camera came back to its old size.
        std::vector<int64> ended;
        ended.reserve(camera.ids.size());
        for (const auto& id : camera.ids)
            ended.push_back(id.first);
        camera.tracker->drop(ended);
    }
    camera.tracker = tracker;
}

std::vector<Tracks> Rig::trackTogether(const std::vector<size_t>& group,
                                       const std::vector<cv::Mat>& greys)
{
    const bool hasDevice = cv::ocl::useOpenCL();
    std::vector<cv::Mat> onHost(greys.size());
    std::vector<cv::UMat> onDevice(greys.size());
    for (const size_t i : group) {
        onHost[i] = greys[i];
        if (hasDevice) {
            greys[i].copyTo(cameras_[i].onDevice);
            onDevice[i] = cameras_[i].onDevice;
        }
    }
    std::vector<Tracks> tracks;
    cameras_[group.front()].tracker->trackRig(
        hasDevice ? cv::_InputArray(onDevice) : cv::_InputArray(onHost), tracks);
    return tracks;
}

Tracks Rig::renumbered(Camera& camera, Tracks tracks)
{
    std::map<int64, int64> live;
    for (cv::oclfeat::Track& track : tracks) {
        const int64 id = track.age == 0 ? nextId_++ : camera.ids.at(track.id);
        live[track.id] = id;
        track.id = id;
    }
    camera.ids = std::move(live);
    return tracks;
}

} // namespace samples
