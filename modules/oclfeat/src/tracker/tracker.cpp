// SPDX-License-Identifier: Apache-2.0
#include "call/array_lists.hpp"
#include "call/configured.hpp"
#include "call/dispatch.hpp"
#include "cpu/many_images.hpp"
#include "detectors/checks.hpp"
#include "device/rig.hpp"
#include "filters/grey.hpp"
#include "tracker/camera.hpp"

#include <opencv2/core/utils/trace.hpp>

namespace cv::oclfeat {
namespace {

using tracker::Camera;
using tracker::CpuPath;
using tracker::DevicePath;
using tracker::FEATURE_TRACKER;
using tracker::Inputs;
using tracker::LiveTrack;

void checkFrame(const char* function, const char* name, InputArray image)
{
    const int depth = image.empty() ? CV_8U : image.depth();
    OCLFEAT_REQUIRE(
        function, depth != CV_16U && depth != CV_16S,
        "%s is %s; stretch it to CV_8U with normalize(image, image, 0, 255, NORM_MINMAX, "
        "CV_8U), or in Python with image = cv2.normalize(image, None, 0, 255, "
        "cv2.NORM_MINMAX, cv2.CV_8U)",
        name, typeToString(image.type()).c_str());
    filters::checkGreyOrColour(function, name, image, {CV_8U});
}

void checkPair(const char* function, InputArray left, InputArray right)
{
    checkFrame(function, "left", left);
    checkFrame(function, "right", right);
    OCLFEAT_REQUIRE(function, left.size() == right.size(),
                    "left is %dx%d and right is %dx%d; give both one size", left.cols(),
                    left.rows(), right.cols(), right.rows());
}

/// A camera that has an image in this call.
struct Turn {
    /// Whether the image can hold a corner. If not, the camera's tracks end.
    bool hasWork() const { return !plan->grid.levels.empty(); }

    int camera;
    tracker::Job job;
    std::shared_ptr<const tracker::Plan> plan{};
    std::shared_ptr<tracker::Path> path{}; ///< The one that gave `steps`.
    std::vector<tracker::Step> steps{};
};

using Turns = std::vector<Turn>;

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
        checkFrame(call.name, "the image", image);
        trackFirst(call, {Input(image), Input(noArray()), Input(mask), Input(predicted)}, tracks);
    }

    void trackStereo(InputArray left, InputArray right, std::vector<Track>& tracks, InputArray mask,
                     InputArray predicted) override
    {
        CV_TRACE_FUNCTION();
        Call call(FEATURE_TRACKER);
        checkPair(call.name, left, right);
        trackFirst(call, {Input(left), Input(right), Input(mask), Input(predicted)}, tracks);
    }

    void trackRig(InputArrayOfArrays images, std::vector<std::vector<Track>>& tracks,
                  InputArrayOfArrays rights, InputArrayOfArrays masks,
                  InputArrayOfArrays predicted) override
    {
        CV_TRACE_FUNCTION();
        Call call(FEATURE_TRACKER);
        const int count = checkedLength(call.name, "images", images);
        OCLFEAT_REQUIRE(call.name, count <= MAX_CAMERAS,
                        "images has %d cameras; use several trackers, of at most %d each", count,
                        MAX_CAMERAS);
        checkLength(call.name, "rights", rights, count);
        checkLength(call.name, "masks", masks, count);
        checkLength(call.name, "predicted", predicted, count);
        const auto exclusive = calls_.hold();
        Turns turns;
        turns.reserve(count);
        for (int i = 0; i < count; ++i) {
            Inputs inputs{Input(images, i), entryOf(rights, i), entryOf(masks, i),
                          entryOf(predicted, i)};
            if (inputs.left.empty())
                continue;
            const String function = format("%s, camera %d", call.name, i);
            if (inputs.right.empty())
                checkFrame(function.c_str(), "the image", inputs.left.array());
            else
                checkPair(function.c_str(), inputs.left.array(), inputs.right.array());
            checkExtras(function.c_str(), inputs, i);
            turns.push_back({i, {std::move(inputs)}});
        }
        run(call, turns, count);
        tracks.resize(count);
        for (int i = 0; i < count; ++i)
            report(i, tracks[i]);
    }

    void add(InputArray points, std::vector<int64>& ids, int index) override
    {
        const Input list(points);
        checkPoints(FEATURE_TRACKER, "points", list, CV_32F);
        const std::vector<Point2f> given = pointsOf<float>(list);
        const auto exclusive = calls_.hold();
        checkRange(FEATURE_TRACKER, "camera", index, 0, static_cast<int>(cameras_.size()) - 1);
        Camera& camera = cameras_[index];
        OCLFEAT_REQUIRE(FEATURE_TRACKER, given.empty() || !camera.size.empty(),
                        "add has no frame to start tracks in; call track first");
        const auto isInside = [&](Point2f point) { return tracker::liesIn(camera.size, point); };
        const size_t count =
            camera.tracks.size() + std::count_if(given.begin(), given.end(), isInside);
        OCLFEAT_REQUIRE(FEATURE_TRACKER, count <= MAX_TRACKS,
                        "add would make %zu tracks; give fewer points, for at most %d", count,
                        MAX_TRACKS);
        ids.assign(given.size(), -1);
        const std::lock_guard lock(mutex());
        camera.tracks.reserve(count);
        for (size_t i = 0; i < given.size(); ++i)
            if (isInside(given[i]))
                camera.tracks.push_back(
                    {{ids[i] = nextId_++, 0, given[i], given[i], {NAN, NAN}, 1}, -1});
        camera.isEdited = camera.isEdited || !given.empty();
    }

    void drop(const std::vector<int64>& ids) override
    {
        std::vector<int64> sorted = ids;
        std::sort(sorted.begin(), sorted.end());
        dropIf([&](const Track& track) {
            return std::binary_search(sorted.begin(), sorted.end(), track.id);
        });
    }

    void clear() override
    {
        dropIf([](const Track&) { return true; });
    }

    tracker::State state()
    {
        const auto exclusive = calls_.hold();
        tracker::State state{nextId_, {}};
        try {
            for (const Camera& camera : cameras_)
                state.cameras.push_back(camera.state());
        } catch (const Declined& declined) {
            CV_Error_(Error::StsError, ("%s: the last frame cannot be read back: %s",
                                        FEATURE_TRACKER, declined.what()));
        }
        return state;
    }

    void resume(const tracker::State& state)
    {
        checkRange(FEATURE_TRACKER, "the number of stored cameras",
                   static_cast<int>(state.cameras.size()), 1, MAX_CAMERAS);
        std::vector<Camera> cameras(state.cameras.size());
        for (size_t i = 0; i < cameras.size(); ++i)
            cameras[i].resume(state.cameras[i], state.nextId);
        const auto exclusive = calls_.hold();
        const std::lock_guard lock(mutex());
        cameras_.swap(cameras);
        nextId_ = state.nextId;
    }

private:
    template <typename Predicate>
    void dropIf(const Predicate& isDropped)
    {
        const auto exclusive = calls_.hold();
        const std::lock_guard lock(mutex());
        for (Camera& camera : cameras_) {
            const auto end = std::remove_if(camera.tracks.begin(), camera.tracks.end(), isDropped);
            camera.isEdited = camera.isEdited || end != camera.tracks.end();
            camera.tracks.erase(end, camera.tracks.end());
        }
    }

    void replace(const Params& params) override
    {
        const std::lock_guard lock(mutex());
        Configured::replace(params);
        for (Camera& camera : cameras_)
            camera.plan.reset();
    }

    void checkExtras(const char* function, const Inputs& inputs, size_t camera) const
    {
        detectors::checkPixelCount(function, Size2l(inputs.left.size()).area());
        detectors::checkMask(function, inputs.mask.array(), inputs.left.size());
        checkPoints(function, "predicted", inputs.predicted, CV_32F);
        const size_t predictions = countOf(inputs.predicted);
        const size_t live = camera < cameras_.size() ? cameras_[camera].tracks.size() : 0;
        OCLFEAT_REQUIRE(
            function, predictions == 0 || predictions == live,
            "predicted has %zu points; give none, or one for each of the %zu live tracks",
            predictions, live);
    }

    void trackFirst(Call& call, Inputs inputs, std::vector<Track>& tracks)
    {
        const auto exclusive = calls_.hold();
        checkExtras(call.name, inputs, 0);
        Turns turns;
        turns.push_back({0, {std::move(inputs)}});
        run(call, turns, 1);
        report(0, tracks);
    }

    void report(int camera, std::vector<Track>& tracks) const
    {
        tracks.assign(cameras_[camera].tracks.begin(), cameras_[camera].tracks.end());
    }

    void makePlans(Turns& turns, size_t cameras)
    {
        const std::lock_guard lock(mutex());
        cameras_.resize(std::max(cameras_.size(), cameras));
        for (Turn& turn : turns) {
            Camera& camera = cameras_[turn.camera];
            const Size size = turn.job.inputs.left.size();
            const auto count = static_cast<int>(camera.tracks.size());
            if (!camera.plan || camera.plan->size != size || camera.plan->capacity < count)
                camera.plan = std::make_shared<tracker::Plan>(settings(), size, count);
            turn.plan = camera.plan;
        }
    }

    void run(Call& call, Turns& turns, int cameras)
    {
        makePlans(turns, cameras);
        std::vector<Turn*> busy;
        bool hasUMat = false;
        for (Turn& turn : turns) {
            if (turn.hasWork())
                busy.push_back(&turn);
            hasUMat = hasUMat || turn.job.inputs.left.umat() || turn.job.inputs.right.umat();
        }
        if (busy.empty())
            Call::skip(turns.empty() ? "no camera has an image"
                                     : "the image is too small to hold a corner");
        else
            call.dispatch(
                hasUMat || device::isGpuCurrent(), [&] { runOnDevice(busy); },
                [&] { runOnCpu(busy); });
        commit(turns);
    }

    template <typename Path>
    static typename Pool<Path>::Lease leaseFor(Turn& turn, Pool<Path>& paths)
    {
        auto lease = paths.lease([&](const Path& path) { return path.serves(*turn.plan); },
                                 [&] { return Path::create(turn.plan); });
        turn.path = lease.share();
        return lease;
    }

    void runOnDevice(const std::vector<Turn*>& busy)
    {
        std::vector<Pool<DevicePath>::Lease> paths;
        device::RigScale scale;
        for (const Turn* turn : busy)
            scale.add(turn->plan->size, turn->plan->frame.levels.levels.size());
        device::Rig rig(arenas_, scale, cameras_.size() > 1);
        for (size_t i = 0; i < busy.size(); ++i) {
            Camera& camera = cameras_[busy[i]->camera];
            DevicePath& path = *paths.emplace_back(leaseFor(*busy[i], camera.devicePaths));
            camera.handOver(path, busy[i]->job);
            path.enqueue(rig[i], busy[i]->job);
        }
        rig.wait(); // The one wait.
        for (size_t i = 0; i < busy.size(); ++i)
            busy[i]->steps = paths[i]->finish(rig[i], busy[i]->job);
    }

    void runOnCpu(const std::vector<Turn*>& busy)
    {
        std::vector<Pool<CpuPath>::Lease> paths;
        int64 pixels = 0;
        for (Turn* turn : busy) {
            Camera& camera = cameras_[turn->camera];
            const CpuPath& path = *paths.emplace_back(leaseFor(*turn, camera.cpuPaths));
            pixels += turn->plan->size.area();
            try {
                camera.handOver(path, turn->job);
            } catch (const Declined& declined) {
                Call::addReason(format("every track has ended in camera %d, because its last frame "
                                       "could not be read back (%s)",
                                       turn->camera, declined.what()));
            }
        }
        std::vector<tracker::Job> jobs;
        jobs.reserve(busy.size());
        for (Turn* turn : busy)
            jobs.push_back({turn->job.inputs.onHost(), std::move(turn->job.live), true,
                            std::move(turn->job.history)});
        cpu::forEachImage(static_cast<int>(busy.size()), pixels,
                          [&](int i) { busy[i]->steps = paths[i]->run(jobs[i]); });
    }

    /// Changes every camera or none. The turns get the old paths, since freeing one can block.
    void commit(Turns& turns)
    {
        int64 nextId = nextId_;
        std::vector<std::vector<LiveTrack>> tracks;
        tracks.reserve(turns.size());
        for (const Turn& turn : turns)
            tracks.push_back(cameras_[turn.camera].tracksAfter(turn.steps, nextId));
        const std::lock_guard lock(mutex());
        nextId_ = nextId;
        for (size_t i = 0; i < turns.size(); ++i) {
            Camera& camera = cameras_[turns[i].camera];
            camera.tracks.swap(tracks[i]);
            camera.last.swap(turns[i].path);
            camera.size = turns[i].plan->size;
            camera.isEdited = false;
            if (camera.last)
                camera.last->advance();
        }
    }

    CallMutex calls_;
    Pool<device::Arena> arenas_;
    // The rest changes only under mutex().
    std::vector<Camera> cameras_ = std::vector<Camera>(1);
    int64 nextId_ = 0;
};

} // namespace

tracker::State tracker::stateOf(FeatureTracker& tracker)
{
    return dynamic_cast<FeatureTrackerImpl&>(tracker).state();
}

void tracker::resume(FeatureTracker& tracker, const State& state)
{
    dynamic_cast<FeatureTrackerImpl&>(tracker).resume(state);
}

Ptr<FeatureTracker> FeatureTracker::create()
{
    return create(Params());
}

Ptr<FeatureTracker> FeatureTracker::create(const Params& params)
{
    return makePtr<FeatureTrackerImpl>(params);
}

} // namespace cv::oclfeat
