// SPDX-License-Identifier: Apache-2.0
#include "detectors/grid/grid.hpp"
#include "tracker/path.hpp"

namespace cv::oclfeat::tracker {
namespace {

using frames::DeviceFrame;
using frames::Frame;
using frames::Source;
using frames::Use;
using lists::CornerList;
using shared::Anchor;
using shared::Corner;

/// A list of tracks. Its count stays on the device, and the host knows only a bound.
struct Tracks {
    View positions() const { return lists::positionsOf(list, most); }

    const CornerList& list;
    int most;
};

/// Converts a frame's result, in which each corner has a trackKey, or is a gap if it is new. In
/// stereo, each track's matches from its `starts` follow.
std::vector<Step> stepsOf(const Corner* corners, int count, int starts)
{
    std::vector<Step> steps(count);
    for (int i = 0; i < count; ++i) {
        Corner right{};
        for (int start = 0; start < starts; ++start)
            if (const Corner match = corners[count + i * starts + start]; match.key > right.key)
                right = match;
        Cv32suf quality;
        quality.u = qualityBitsIn(corners[i]);
        steps[i] = {previousIndexIn(corners[i]),
                    {corners[i].x, corners[i].y},
                    isGap(right) ? Point2f(NAN, NAN) : Point2f(right.x, right.y),
                    isGap(corners[i]) ? 1 : quality.f};
    }
    return steps;
}

Mat bytesOf(const std::vector<Anchor>& anchors)
{
    return {static_cast<int>(anchors.size()), sizeof(Anchor), CV_8UC1,
            const_cast<Anchor*>(anchors.data())};
}

class DevicePathImpl final : public DevicePath {
public:
    explicit DevicePathImpl(const std::shared_ptr<const Plan>& itsPlan) : DevicePath(itsPlan)
    {
        if (plan->detectorHasOwnLevels)
            detectorFrame_.emplace(frames::Spec{plan->grid.pyramid}, Use::SINGLE_CALLS);
        if (plan->subPixel)
            subPixelWeights_ = Buffer::holding(plan->subPixel->weights);
    }

    void enqueue(Batch& batch, const Job& job) override
    {
        const Inputs& inputs = job.inputs;
        if (!job.history.image.empty())
            adopt(batch, job.history);
        const Frame next = next_.load(batch, Source(inputs.left));
        const View mask = device::viewInRig(batch, inputs.mask, mask_);
        if (job.isEdited)
            uploadLive(batch, job.live);
        const Tracks kept = follow(batch, previous_.frame(), next,
                                   static_cast<int>(job.live.size()), inputs.predicted, mask);
        const Tracks all = replenish(batch, next, kept, mask);
        if (!inputs.right.empty())
            matchInRight(batch, next, inputs.right, all);
        result_.request(batch, all.list, (1 + startsIn(job)) * all.most);
    }

    std::vector<Step> finish(Batch& batch, const Job& job) override
    {
        if (layout_.isThrifty && result_.header()->needed > 0) {
            layout_.isThrifty = false;
            grid_.emplace(layout_, plan->capacity);
            enqueue(batch, job);
            batch.wait();
        }
        const int starts = startsIn(job);
        const Corner* const corners = result_.entries(batch, (1 + starts) * result_.count());
        return stepsOf(corners, result_.count(), starts);
    }

    void advance() override
    {
        std::swap(previous_, next_);
        std::swap(live_, joined_);
        std::swap(anchors_, nextAnchors_);
    }

    bool serves(const Plan& wanted) const override
    {
        return Path::serves(wanted) && next_.isCurrent();
    }

    History history() const override
    {
        History history{previous_.download(1).front(), {}};
        if (plan->params.anchor) {
            history.anchors.resize(plan->capacity);
            context_.runIn([&] {
                Batch batch;
                batch.download(anchorBytes(plan->capacity), bytesOf(history.anchors));
                batch.wait();
            });
        }
        return history;
    }

private:
    int startsIn(const Job& job) const
    {
        return job.inputs.right.empty() ? 0 : plan->stereo.starts;
    }

    void adopt(Batch& batch, const History& history)
    {
        previous_.loadPrepared(batch, history.image);
        if (!history.anchors.empty())
            batch.upload(bytesOf(history.anchors),
                         anchorBytes(static_cast<int>(history.anchors.size())));
    }

    Buffer borrowAnchors() const
    {
        return plan->params.anchor ? Buffer::borrow(plan->capacity * sizeof(Anchor)) : Buffer();
    }

    View anchorBytes(int count) const
    {
        return {anchors_, {sizeof(Anchor), count}, CV_8UC1, sizeof(Anchor)};
    }

    /// Launches a kernel that includes opencl/tracker/round_trip.cl, in `count` groups.
    template <typename... Args>
    void runForEach(Batch& batch, const programs::Program& program, const char* name,
                    Defines defines, int count, const Frame& from, const Frame& to, bool hasGuesses,
                    const Args&... args) const
    {
        const double tolerance = plan->params.backwardTolerance;
        const auto [kernel, group] = flow::kernelFor(program, name, plan->flow, plan->flowLevels, 2,
                                                     defines.set("HAS_SURROUNDINGS", false));
        kernel.runGroups(batch, std::max(count, 1), group, from.levels, to.levels,
                         from.image.layout, plan->flow.rules(plan->flowLevels, hasGuesses),
                         flow::reachOf(tolerance * std::abs(tolerance)), args...);
    }

    /// Queues the tracking of the live points, and drops those lost or too close to an older one.
    Tracks follow(Batch& batch, const Frame& previous, const Frame& next, int count,
                  const Input& predicted, const View& mask)
    {
        const View guesses =
            count > 0 ? device::pointColumn(device::viewInRig(batch, predicted, predicted_))
                      : View();
        runForEach(batch, programs::follow_tracks, "followTracks",
                   Defines().set("HAS_ANCHORS", plan->params.anchor), count, previous, next,
                   !guesses.buffer.empty(), mask, guesses, live_, followed_, anchors_,
                   nextAnchors_);
        merger_.run(batch, followed_, kept_);
        return {kept_, count};
    }

    /// Queues detection, and returns the kept tracks followed by new corners, up to maxTracks.
    Tracks replenish(Batch& batch, const Frame& next, const Tracks& kept, const View& mask)
    {
        const int wanted = plan->params.maxTracks;
        if (wanted == 0) {
            lists::join(batch, kept.list, kept.list, 0, joined_);
            return {joined_, kept.most};
        }
        const Frame searched =
            detectorFrame_ ? detectorFrame_->load(batch, Source(next.image)) : next;
        const CornerList& fresh =
            grid_->replenish(batch, searched, mask, {kept.positions(), wanted});
        lists::join(batch, kept.list, fresh, wanted, joined_);
        const Tracks all{joined_, std::min(plan->capacity, kept.most + grid_->mostKeypoints())};
        if (plan->subPixel)
            corners::refineOnDevice(batch, *plan->subPixel, subPixelWeights_, next.image,
                                    all.positions(), all.positions(), kept.list.buffer(),
                                    all.list.buffer());
        return all;
    }

    /// Queues stereo matching, which appends each track's matches in the right image to the list.
    void matchInRight(Batch& batch, const Frame& left, const Input& image, const Tracks& tracks)
    {
        if (!right_)
            right_ = next_.sibling(true);
        const Frame right = right_->load(batch, Source(image));
        runForEach(batch, programs::match_stereo, "matchStereo", {},
                   tracks.most * plan->stereo.starts, left, right, false, plan->stereo,
                   tracks.list);
    }

    void uploadLive(Batch& batch, const std::vector<Step>& live)
    {
        std::vector<Corner> corners;
        corners.reserve(live.size());
        for (const Step& track : live)
            corners.push_back({shared::trackKey(track.from, 0), track.point.x, track.point.y});
        live_.assign(batch, static_cast<int>(corners.size()), corners.data());
    }

    device::SavedContext context_;
    DeviceFrame previous_{plan->frame, Use::VIDEO};
    DeviceFrame next_ = previous_.sibling(false);
    std::optional<DeviceFrame> right_;
    std::optional<DeviceFrame> detectorFrame_;
    detectors::GridLayout layout_ = plan->grid;
    std::optional<detectors::DeviceGrid> grid_{std::in_place, layout_, plan->capacity};
    lists::DeviceSpacer merger_{plan->size, plan->params.mergeDistance, plan->capacity};
    Buffer subPixelWeights_;
    // Room for a host mask and predictions, reserved now so that later frames allocate nothing.
    View mask_ = device::borrowPackedImage(plan->size, CV_8UC1);
    View predicted_ = device::borrowPackedImage({1, plan->capacity}, CV_32FC2);

    CornerList live_{int64{1 + plan->stereo.starts} * plan->capacity}; ///< The last frame's result.
    Buffer anchors_ = borrowAnchors();
    Buffer nextAnchors_ = borrowAnchors();
    CornerList followed_{plan->capacity};
    CornerList kept_{plan->capacity};
    CornerList joined_{live_.capacity()};
    device::Download<Corner> result_{joined_.capacity()};
};

} // namespace

std::shared_ptr<DevicePath> DevicePath::create(const std::shared_ptr<const Plan>& plan)
{
    flow::requireDeviceFlow(plan->flow, CV_8UC1);
    if (plan->subPixel)
        corners::requireDeviceWindow(*plan->subPixel);
    detectors::requireDeviceResponse(plan->grid);
    return std::make_shared<DevicePathImpl>(plan);
}

} // namespace cv::oclfeat::tracker
