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
    filters::checkGreyOrColour(FEATURE_TRACKER, name, image, {CV_8U});
    return Input(image);
}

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
        tracks = tracks_;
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
        tracks = tracks_;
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
        tracks_.erase(std::remove_if(tracks_.begin(), tracks_.end(), isDropped), tracks_.end());
    }

    void clear() override
    {
        const auto exclusive = calls_.hold();
        endTracks();
    }

private:
    void endTracks()
    {
        const std::lock_guard lock(mutex());
        tracks_.clear();
    }

    void replace(const Params& params) override
    {
        const std::lock_guard lock(mutex());
        Configured::replace(params);
        plan_.reset();
    }

    std::shared_ptr<const tracker::Plan> planFor(Size size)
    {
        const std::lock_guard lock(mutex());
        if (!plan_ || plan_->size != size)
            plan_ =
                std::make_shared<tracker::Plan>(settings(), size, static_cast<int>(tracks_.size()));
        return plan_;
    }

    void run(Call& call, const Inputs& inputs)
    {
        const Size size = inputs.left.size();
        checkExtras(inputs);
        const std::shared_ptr<const tracker::Plan> plan = planFor(size);
        if (plan->grid.levels.empty()) {
            endTracks();
            Call::skip("the image is too small to hold a corner");
            return;
        }

        std::vector<Point2f> live;
        live.reserve(tracks_.size());
        for (const Track& track : tracks_)
            live.push_back(track.point);
        if (!last_ || last_->plan->size != size)
            live.clear();

        const auto serves = [&](const Path& path) { return path.serves(*plan); };
        const auto onDevice = [&] {
            const auto path = device_.lease(serves, [&] { return tracker::makeDevicePath(plan); });
            if (path.share() != last_ && !live.empty())
                path->adopt(last_->lastImage());
            commit(path.share(), path->run(inputs, live));
        };
        const auto onCpu = [&] {
            const auto path = cpu_.lease(serves, [&] { return tracker::makeCpuPath(plan); });
            try {
                if (path.share() != last_ && !live.empty())
                    path->adopt(last_->lastImage());
            } catch (const Declined& declined) {
                Call::addReason(format("every track has ended, because the last frame could not be "
                                       "read back (%s)",
                                       declined.what()));
                live.clear();
            }
            commit(path.share(), path->run(inputs, live));
        };
        call.dispatch(inputs.left.umat() || inputs.right.umat() || device::isGpuCurrent(), onDevice,
                      onCpu);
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
        std::vector<Track> tracks;
        tracks.reserve(steps.size());
        const std::lock_guard lock(mutex());
        for (const auto& [from, point, right] : steps)
            tracks.push_back(from < 0 ? Track{nextId_++, 0, point, point, right}
                                      : Track{tracks_[from].id, tracks_[from].age + 1, point,
                                              tracks_[from].point, right});
        tracks_.swap(tracks);
        path->advance();
        last_ = path;
    }

    CallMutex calls_;
    Pool<Path> device_;
    Pool<Path> cpu_;
    // The rest changes only under mutex().
    std::vector<Track> tracks_;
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
