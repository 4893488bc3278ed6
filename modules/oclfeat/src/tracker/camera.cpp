// SPDX-License-Identifier: Apache-2.0
#include "tracker/camera.hpp"

namespace cv::oclfeat::tracker {

void Camera::handOver(const Path& path, Job& job) const
{
    job.live.clear();
    job.history = {};
    job.isEdited = isEdited || &path != last.get();
    if (!last || size != path.plan->size || tracks.empty())
        return;
    const bool changesPath = &path != last.get();
    const History given = changesPath ? last->history() : History();
    job.history.image = given.image;
    job.live.reserve(tracks.size());
    for (const LiveTrack& track : tracks) {
        int anchor = track.anchor;
        if (changesPath) {
            const bool keeps = anchor >= 0 && path.plan->params.anchor && !given.anchors.empty();
            if (keeps)
                job.history.anchors.push_back(given.anchors[anchor]);
            anchor = keeps ? static_cast<int>(job.history.anchors.size()) - 1 : -1;
        }
        job.live.push_back({anchor, track.point});
    }
}

std::vector<LiveTrack> Camera::tracksAfter(const std::vector<Step>& steps, int64& nextId) const
{
    std::vector<LiveTrack> next;
    next.reserve(steps.size());
    for (const auto& [from, point, right, quality] : steps) {
        const Track old = from < 0 ? Track{nextId++, -1, point, {}, {}, 1}
                                   : static_cast<const Track&>(tracks[from]);
        next.push_back({{old.id, old.age + 1, point, old.point, right, quality}, from});
    }
    return next;
}

} // namespace cv::oclfeat::tracker
