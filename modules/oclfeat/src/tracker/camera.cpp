// SPDX-License-Identifier: Apache-2.0
#include "tracker/camera.hpp"

#include <cstring>

namespace cv::oclfeat::tracker {
namespace {

using shared::Anchor;

/// Stands for the path that ran a resumed camera's last frame, until another takes over.
class ResumedPath final : public Path {
public:
    explicit ResumedPath(History history) : Path(nullptr), history_(std::move(history)) {}
    History history() const override { return history_; }
    void advance() override {}

private:
    History history_;
};

bool isWhole(const CameraState& state, int64 nextId)
{
    const auto count = static_cast<int>(state.tracks.size());
    const auto has = [](const Mat& mat, Size size, int type) {
        return size.empty() || (mat.dims == 2 && mat.size() == size && mat.type() == type);
    };
    int64 lastId = -1;
    for (const Track& track : state.tracks)
        if (std::exchange(lastId, track.id) >= track.id || !liesIn(state.size, track.point))
            return false;
    return count <= MAX_TRACKS && lastId < nextId &&
           (state.image.empty() || has(state.image, state.size, CV_8UC1)) &&
           has(state.credits, {1, count}, CV_32SC1) && has(state.shapes, {4, count}, CV_32FC1) &&
           has(state.patches, {shared::STORED_PIXELS, count}, CV_8UC1);
}

} // namespace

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

CameraState Camera::state() const
{
    const History history = last ? last->history() : History();
    const auto count = static_cast<int>(tracks.size());
    CameraState state{size,
                      history.image.clone(),
                      {tracks.begin(), tracks.end()},
                      Mat::zeros(count, 1, CV_32SC1),
                      Mat::zeros(count, 4, CV_32FC1),
                      Mat::zeros(count, shared::STORED_PIXELS, CV_8UC1)};
    for (int i = 0; i < count && !history.anchors.empty(); ++i) {
        const Anchor anchor = tracks[i].anchor < 0 ? Anchor() : history.anchors[tracks[i].anchor];
        if (anchor.credit == 0)
            continue;
        state.credits.at<int>(i) = anchor.credit;
        std::memcpy(state.shapes.ptr(i), anchor.shape, sizeof anchor.shape);
        std::memcpy(state.patches.ptr(i), anchor.patch, sizeof anchor.patch);
    }
    return state;
}

void Camera::resume(const CameraState& state, int64 nextId)
{
    OCLFEAT_REQUIRE(FEATURE_TRACKER, isWhole(state, nextId),
                    "the stored tracks, their patches and their frame do not agree; load an "
                    "undamaged copy");
    History history{state.image.clone(), {}};
    for (int i = 0; i < static_cast<int>(state.tracks.size()); ++i) {
        tracks.push_back({state.tracks[i], i});
        Anchor& anchor = history.anchors.emplace_back();
        anchor.credit = state.credits.at<int>(i);
        std::memcpy(anchor.shape, state.shapes.ptr(i), sizeof anchor.shape);
        std::memcpy(anchor.patch, state.patches.ptr(i), sizeof anchor.patch);
    }
    size = state.size;
    if (!history.image.empty())
        last = std::make_shared<ResumedPath>(std::move(history));
}

} // namespace cv::oclfeat::tracker
