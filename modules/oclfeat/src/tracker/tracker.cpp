// SPDX-License-Identifier: Apache-2.0
#include "call/configured.hpp"
#include "call/dispatch.hpp"
#include "call/pool.hpp"
#include "detectors/checks.hpp"
#include "device/context.hpp"
#include "filters/grey.hpp"
#include "tracker/path.hpp"

#include <opencv2/core/utils/trace.hpp>

namespace cv::oclfeat {
namespace {

using tracker::FEATURE_TRACKER;
using tracker::Inputs;
using tracker::Path;
using tracker::Step;

Input checkedImage(const char* name, InputArray image)
{
    const int depth = image.empty() ? CV_8U : image.depth();
    OCLFEAT_REQUIRE(
        FEATURE_TRACKER, depth != CV_16U && depth != CV_16S,
        "%s is %s; stretch it to CV_8U with normalize(image, image, 0, 255, NORM_MINMAX, "
        "CV_8U), or in Python with image = cv2.normalize(image, None, 0, 255, "
        "cv2.NORM_MINMAX, cv2.CV_8U)",
        name, typeToString(image.type()).c_str());
    filters::checkGreyOrColour(FEATURE_TRACKER, name, image, {CV_8U});
    return Input(image);
}

struct LiveTrack : Track {
    int anchor; ///< Its index in the History of the last frame; negative if it has none.
};

class FeatureTrackerImpl final : public Configured<FeatureTracker, tracker::StoredTracker> {
public:
    using Configured::Configured;

    Params getParams() const override { return settings(); }
    void setParams(const Params& params) override { replace(params); }

    void track(InputArray image, std::vector<Track>& tracks, InputArray mask,
               InputArray predicted) override
    {
        CV_TRACE_FUNCTION();
        Call call(FEATURE_TRACKER);
        const auto exclusive = calls_.hold();
        run(call,
            {checkedImage("the image", image), Input(noArray()), Input(mask), Input(predicted)});
        report(tracks);
    }

    void trackStereo(InputArray left, InputArray right, std::vector<Track>& tracks, InputArray mask,
                     InputArray predicted) override
    {
        CV_TRACE_FUNCTION();
        Call call(FEATURE_TRACKER);
        const auto exclusive = calls_.hold();
        const Inputs inputs{checkedImage("left", left), checkedImage("right", right), Input(mask),
                            Input(predicted)};
        OCLFEAT_REQUIRE(call.name, left.size() == right.size(),
                        "left is %dx%d and right is %dx%d; give both one size", left.cols(),
                        left.rows(), right.cols(), right.rows());
        run(call, inputs);
        report(tracks);
    }

    void add(InputArray points, std::vector<int64>& ids, int camera) override
    {
        const Input list(points);
        checkPoints(FEATURE_TRACKER, "points", list, CV_32F);
        OCLFEAT_REQUIRE(FEATURE_TRACKER, camera == 0, "camera is %d; the only one is 0", camera);
        const std::vector<Point2f> given = pointsOf<float>(list);
        const auto exclusive = calls_.hold();
        OCLFEAT_REQUIRE(FEATURE_TRACKER, given.empty() || !size_.empty(),
                        "add has no frame to start tracks in; call track first");
        const auto isInside = [&](Point2f point) { return tracker::liesIn(size_, point); };
        const size_t count = tracks_.size() + std::count_if(given.begin(), given.end(), isInside);
        OCLFEAT_REQUIRE(FEATURE_TRACKER, count <= MAX_TRACKS,
                        "add would make %zu tracks; give fewer points, for at most %d", count,
                        MAX_TRACKS);
        ids.assign(given.size(), -1);
        const std::lock_guard lock(mutex());
        tracks_.reserve(count);
        for (size_t i = 0; i < given.size(); ++i)
            if (isInside(given[i]))
                tracks_.push_back({{ids[i] = nextId_++, 0, given[i], given[i], {NAN, NAN}, 1}, -1});
        isEdited_ = isEdited_ || !given.empty();
    }

    void drop(const std::vector<int64>& ids) override
    {
        std::vector<int64> sorted = ids;
        std::sort(sorted.begin(), sorted.end());
        const auto isDropped = [&](const Track& track) {
            return std::binary_search(sorted.begin(), sorted.end(), track.id);
        };
        const auto exclusive = calls_.hold();
        const std::lock_guard lock(mutex());
        const auto end = std::remove_if(tracks_.begin(), tracks_.end(), isDropped);
        isEdited_ = isEdited_ || end != tracks_.end();
        tracks_.erase(end, tracks_.end());
    }

    void clear() override
    {
        const auto exclusive = calls_.hold();
        endTracks(size_);
    }

private:
    void endTracks(Size lastFrame)
    {
        const std::lock_guard lock(mutex());
        tracks_.clear();
        size_ = lastFrame;
        isEdited_ = true;
    }

    void report(std::vector<Track>& tracks) const { tracks.assign(tracks_.begin(), tracks_.end()); }

    void replace(const Params& params) override
    {
        const std::lock_guard lock(mutex());
        Configured::replace(params);
        plan_.reset();
    }

    std::shared_ptr<const tracker::Plan> planFor(Size size)
    {
        const std::lock_guard lock(mutex());
        const auto count = static_cast<int>(tracks_.size());
        if (!plan_ || plan_->size != size || plan_->capacity < count)
            plan_ = std::make_shared<tracker::Plan>(settings(), size, count);
        return plan_;
    }

    void run(Call& call, const Inputs& inputs)
    {
        const Size size = inputs.left.size();
        checkExtras(inputs);
        const std::shared_ptr<const tracker::Plan> plan = planFor(size);
        if (plan->grid.levels.empty()) {
            endTracks(size);
            Call::skip("the image is too small to hold a corner");
            return;
        }

        const auto serves = [&](const Path& path) { return path.serves(*plan); };
        const auto onDevice = [&] {
            const auto path = device_.lease(serves, [&] { return tracker::makeDevicePath(plan); });
            const std::vector<Step> live = handOver(*path);
            commit(path.share(), path->run(inputs, live, isEdited_ || path.share() != last_));
        };
        const auto onCpu = [&] {
            const auto path = cpu_.lease(serves, [&] { return tracker::makeCpuPath(plan); });
            std::vector<Step> live;
            try {
                live = handOver(*path);
            } catch (const Declined& declined) {
                Call::addReason(format("every track has ended, because the last frame could not be "
                                       "read back (%s)",
                                       declined.what()));
            }
            commit(path.share(), path->run(inputs, live, true));
        };
        call.dispatch(inputs.left.umat() || inputs.right.umat() || device::isGpuCurrent(), onDevice,
                      onCpu);
    }

    /// Returns the tracks that go on into a path's next frame, and gives it the last one if another
    /// path has that.
    std::vector<Step> handOver(Path& path) const
    {
        std::vector<Step> live;
        if (size_ != path.plan->size)
            return live;
        live.reserve(tracks_.size());
        for (const LiveTrack& track : tracks_)
            live.push_back({track.anchor, track.point});
        if (&path == last_.get() || live.empty())
            return live;
        const tracker::History given = last_->history();
        tracker::History taken{given.image, {}};
        for (Step& track : live) {
            const bool keeps =
                track.from >= 0 && path.plan->params.anchor && !given.anchors.empty();
            if (keeps)
                taken.anchors.push_back(given.anchors[track.from]);
            track.from = keeps ? static_cast<int>(taken.anchors.size()) - 1 : -1;
        }
        path.adopt(taken);
        return live;
    }

    void checkExtras(const Inputs& inputs) const
    {
        detectors::checkPixelCount(FEATURE_TRACKER, Size2l(inputs.left.size()).area());
        detectors::checkMask(FEATURE_TRACKER, inputs.mask.array(), inputs.left.size());
        checkPoints(FEATURE_TRACKER, "predicted", inputs.predicted, CV_32F);
        const size_t predictions = countOf(inputs.predicted);
        OCLFEAT_REQUIRE(
            FEATURE_TRACKER, predictions == 0 || predictions == tracks_.size(),
            "predicted has %zu points; give none, or one for each of the %zu live tracks",
            predictions, tracks_.size());
    }

    void commit(const std::shared_ptr<Path>& path, const std::vector<Step>& steps)
    {
        const std::shared_ptr<Path> before = last_; // Freed after the unlock: that can block.
        std::vector<LiveTrack> tracks;
        tracks.reserve(steps.size());
        const std::lock_guard lock(mutex());
        for (const auto& [from, point, right, quality] : steps) {
            const Track old = from < 0 ? Track{nextId_++, -1, point, {}, {}, 1}
                                       : static_cast<const Track&>(tracks_[from]);
            tracks.push_back({{old.id, old.age + 1, point, old.point, right, quality}, from});
        }
        tracks_.swap(tracks);
        path->advance();
        last_ = path;
        size_ = path->plan->size;
        isEdited_ = false;
    }

    CallMutex calls_;
    Pool<Path> device_;
    Pool<Path> cpu_;
    // The rest changes only under mutex().
    std::vector<LiveTrack> tracks_;
    bool isEdited_ = false; ///< Whether they differ from the last frame's result.
    Size size_;             ///< Of the last frame.
    int64 nextId_ = 0;
    std::shared_ptr<const tracker::Plan> plan_; ///< For the latest size; null after setParams.
    std::shared_ptr<Path> last_;                ///< The path that holds the tracks' image.
};

} // namespace

Ptr<FeatureTracker> FeatureTracker::create()
{
    return create(Params());
}

Ptr<FeatureTracker> FeatureTracker::create(const Params& params)
{
    return makePtr<FeatureTrackerImpl>(params);
}

} // namespace cv::oclfeat
