// SPDX-License-Identifier: Apache-2.0
#include "detectors/grid/grid.hpp"
#include "tracker/path.hpp"

namespace cv::oclfeat::tracker {
namespace {

using frames::Frame;
using frames::Frames;
using frames::Source;
using frames::Use;
using lists::CornerList;
using shared::Corner;

/// A list of tracks. Its count stays on the device, and the host knows only a bound.
struct Tracks {
    View positions() const { return lists::positionsOf(list, most); }

    const CornerList& list;
    int most;
};

/// Converts a frame's result, in which each corner has a trackKey, or is a gap if it is new. In
/// stereo, `count` more corners follow, for the right image.
std::vector<Step> stepsOf(const Corner* corners, int count, bool isStereo)
{
    std::vector<Step> steps(count);
    for (int i = 0; i < count; ++i) {
        const Corner right = isStereo ? corners[count + i] : Corner();
        steps[i] = {previousIndexIn(corners[i]),
                    {corners[i].x, corners[i].y},
                    isGap(right) ? Point2f(NAN, NAN) : Point2f(right.x, right.y)};
    }
    return steps;
}

class DevicePath final : public Path {
public:
    explicit DevicePath(const std::shared_ptr<const Plan>& itsPlan) : Path(itsPlan)
    {
        if (plan->detectorHasOwnLevels)
            detectorFrames_.emplace(std::vector{frames::Spec{plan->grid.pyramid}},
                                    Use::SINGLE_CALLS);
        if (plan->subPixel)
            subPixelWeights_ = Buffer::holding(plan->subPixel->weights);
    }

    std::vector<Step> run(const Inputs& inputs, const std::vector<Point2f>& live) override
    {
        Batch batch;
        const Frame next = next_.load(batch, {Source(inputs.left)}).front();
        const View mask = device::viewOrUpload(batch, inputs.mask, mask_);
        const Tracks kept = follow(batch, previous_.frame(0), next, live, inputs.predicted, mask);
        const Tracks all = replenish(batch, next, kept, mask);
        const bool isStereo = !inputs.right.empty();
        if (isStereo)
            matchInRight(batch, next, inputs.right, all);
        const Corner* const corners =
            result_.finish(batch, all.list, isStereo ? 2 * all.most : all.most); // The one wait.
        return stepsOf(corners, result_.count(), isStereo);
    }

    void advance() override
    {
        std::swap(previous_, next_);
        std::swap(live_, joined_);
        liveCount_ = result_.count();
    }

    bool serves(const Plan& wanted) const override
    {
        return Path::serves(wanted) && next_.isInCurrentContext();
    }

    Mat lastImage() const override { return previous_.download(0, 1).front(); }

    void adopt(const Mat& image) override
    {
        liveCount_ = UNKNOWN;
        Batch batch;
        previous_.loadPrepared(batch, 0, image);
        batch.wait();
    }

private:
    static constexpr int UNKNOWN = -1;

    /// Queues the tracking of the live points, and drops those lost or too close to an older one.
    Tracks follow(Batch& batch, const Frame& previous, const Frame& next,
                  const std::vector<Point2f>& live, const Input& predicted, const View& mask)
    {
        const auto count = static_cast<int>(live.size());
        if (count != liveCount_)
            uploadLive(batch, live);
        const View guesses =
            count > 0 ? device::pointColumn(device::viewOrUpload(batch, predicted, predicted_))
                      : View();
        flow::CheckedFollow{previous, next, live_, count, followed_, false, mask, guesses}.enqueue(
            batch, plan->flow, plan->params.backwardTolerance);
        merger_.run(batch, followed_, kept_);
        return {kept_, count};
    }

    /// Queues detection, and returns the kept tracks followed by new corners, up to maxTracks.
    Tracks replenish(Batch& batch, const Frame& next, const Tracks& kept, const View& mask)
    {
        const int wanted = plan->params.maxTracks;
        const Frame searched =
            detectorFrames_ ? detectorFrames_->load(batch, {Source(next.image)}).front() : next;
        const CornerList& fresh =
            grid_.replenish(batch, searched, mask, {kept.positions(), wanted});
        lists::join(batch, kept.list, fresh, wanted, joined_);
        const Tracks all{joined_, std::min(plan->capacity, kept.most + grid_.mostKeypoints())};
        if (plan->subPixel)
            corners::refineOnDevice(batch, *plan->subPixel, subPixelWeights_, next.image,
                                    all.positions(), all.positions(), kept.list.buffer(),
                                    all.list.buffer());
        return all;
    }

    /// Queues stereo matching, which appends each track's match in the right image to the list.
    void matchInRight(Batch& batch, const Frame& left, const Input& image, const Tracks& tracks)
    {
        if (!right_)
            right_ = next_.sibling(true);
        const Frame right = right_->load(batch, {Source(image)}).front();
        flow::CheckedFollow{left, right, tracks.list, tracks.most, tracks.list, true, {}, {}}
            .enqueue(batch, plan->flow, plan->params.backwardTolerance);
    }

    /// Replaces live_, after the caller has dropped tracks or another path has run a frame.
    void uploadLive(Batch& batch, const std::vector<Point2f>& live)
    {
        liveCount_ = UNKNOWN;
        std::vector<Corner> corners;
        corners.reserve(live.size());
        for (const Point2f point : live)
            corners.push_back({0, point.x, point.y});
        live_.assign(batch, static_cast<int>(corners.size()), corners.data());
    }

    Frames previous_{{plan->frame}, Use::VIDEO};
    Frames next_ = previous_.sibling(false);
    std::optional<Frames> right_;
    std::optional<Frames> detectorFrames_;
    detectors::DeviceGrid grid_{plan->grid, plan->capacity};
    lists::DeviceSpacer merger_{plan->size, plan->params.mergeDistance, plan->capacity};
    Buffer subPixelWeights_;
    // Room for a host mask and predictions, reserved now so that later frames allocate nothing.
    View mask_ = device::borrowPackedImage(plan->size, CV_8UC1);
    View predicted_ = device::borrowPackedImage({1, plan->capacity}, CV_32FC2);

    CornerList live_{int64{2} * plan->capacity}; ///< The last frame's result.
    int liveCount_ = UNKNOWN;
    CornerList followed_{plan->capacity};
    CornerList kept_{plan->capacity};
    CornerList joined_{live_.capacity()};
    device::Download<Corner> result_{joined_.capacity()};
};

} // namespace

std::shared_ptr<Path> makeDevicePath(const std::shared_ptr<const Plan>& plan)
{
    flow::requireDeviceFlow(plan->flow, CV_8UC1);
    if (plan->subPixel)
        corners::requireDeviceWindow(*plan->subPixel);
    detectors::requireDeviceResponse(plan->grid);
    return std::make_shared<DevicePath>(plan);
}

} // namespace cv::oclfeat::tracker
