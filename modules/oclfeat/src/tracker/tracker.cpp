// SPDX-License-Identifier: Apache-2.0
#include "call/configured.hpp"
#include "call/dispatch.hpp"
#include "detectors/checks.hpp"
#include "device/context.hpp"
#include "filters/grey.hpp"
#include "tracker/path.hpp"

#include <opencv2/core/utils/trace.hpp>

namespace cv::oclfeat {
namespace {

using tracker::FEATURE_TRACKER;
using tracker::Frame;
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
        run(call,
            {checkedImage("the image", image), Input(noArray()), Input(mask), Input(predicted)});
        tracks = tracks_;
    }

    void trackStereo(InputArray left, InputArray right, std::vector<Track>& tracks, InputArray mask,
                     InputArray predicted) override
    {
        CV_TRACE_FUNCTION();
        Call call(FEATURE_TRACKER);
        const Frame frame{checkedImage("left", left), checkedImage("right", right), Input(mask),
                          Input(predicted)};
        OCLFEAT_REQUIRE(call.name, left.size() == right.size(),
                        "left is %dx%d and right is %dx%d; give both one size", left.cols(),
                        left.rows(), right.cols(), right.rows());
        run(call, frame);
        tracks = tracks_;
    }

    void drop(const std::vector<int64>& ids) override
    {
        std::vector<int64> sorted = ids;
        std::sort(sorted.begin(), sorted.end());
        const auto isDropped = [&](const Track& track) {
            return std::binary_search(sorted.begin(), sorted.end(), track.id);
        };
        tracks_.erase(std::remove_if(tracks_.begin(), tracks_.end(), isDropped), tracks_.end());
    }

    void clear() override { tracks_.clear(); }

private:
    void replace(const Params& params) override
    {
        Configured::replace(params);
        plan_.reset();
    }

    void run(Call& call, const Frame& frame)
    {
        const Size size = frame.left.size();
        checkExtras(frame);
        if (!plan_ || plan_->size != size)
            plan_ =
                std::make_shared<tracker::Plan>(settings(), size, static_cast<int>(tracks_.size()));
        if (plan_->grid.levels.empty()) {
            tracks_.clear();
            Call::skip("the image is too small to hold a corner");
            return;
        }

        std::vector<Point2f> live;
        live.reserve(tracks_.size());
        for (const Track& track : tracks_)
            live.push_back(track.point);
        if (!last_ || last_->plan->size != size)
            live.clear();

        const auto onDevice = [&] {
            // After a failure it is made anew, since the driver may have failed to provide memory.
            std::shared_ptr<Path> path = std::move(device_);
            if (!path || !path->serves(*plan_))
                path = tracker::makeDevicePath(plan_);
            if (path != last_ && !live.empty())
                path->adopt(last_->lastImage());
            commit(path, path->run(frame, live));
            device_ = path;
        };
        const auto onCpu = [&] {
            if (!cpu_ || !cpu_->serves(*plan_))
                cpu_ = tracker::makeCpuPath(plan_);
            try {
                if (cpu_ != last_ && !live.empty())
                    cpu_->adopt(last_->lastImage());
            } catch (const Declined& declined) {
                Call::addReason(format("every track has ended, because the last frame could not be "
                                       "read back (%s)",
                                       declined.what()));
                live.clear();
            }
            commit(cpu_, cpu_->run(frame, live));
        };
        call.dispatch(frame.left.umat() || frame.right.umat() || device::isGpuCurrent(), onDevice,
                      onCpu);
    }

    void checkExtras(const Frame& frame) const
    {
        detectors::checkPixelCount(FEATURE_TRACKER, Size2l(frame.left.size()).area());
        detectors::checkMask(FEATURE_TRACKER, frame.mask.array(), frame.left.size());
        checkPoints(FEATURE_TRACKER, "predicted", frame.predicted, CV_32F);
        const size_t predictions = countOf(frame.predicted);
        OCLFEAT_REQUIRE(
            FEATURE_TRACKER, predictions == 0 || predictions == tracks_.size(),
            "predicted has %zu points; give none, or one for each of the %zu live tracks",
            predictions, tracks_.size());
    }

    void commit(const std::shared_ptr<Path>& path, const std::vector<Step>& steps)
    {
        std::vector<Track> tracks;
        tracks.reserve(steps.size());
        for (const auto& [from, point, right] : steps)
            tracks.push_back(from < 0 ? Track{nextId_++, 0, point, point, right}
                                      : Track{tracks_[from].id, tracks_[from].age + 1, point,
                                              tracks_[from].point, right});
        tracks_.swap(tracks);
        last_ = path;
    }

    std::vector<Track> tracks_;
    int64 nextId_ = 0;
    std::shared_ptr<const tracker::Plan> plan_; ///< For the latest size; none after setParams.
    std::shared_ptr<Path> device_;
    std::shared_ptr<Path> cpu_;
    std::shared_ptr<Path> last_; ///< Has the image that the tracks lie in.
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
