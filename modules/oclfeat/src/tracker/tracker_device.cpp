// SPDX-License-Identifier: Apache-2.0
#include "detectors/grid/grid.hpp"
#include "device/context.hpp"
#include "filters/grey.hpp"
#include "tracker/path.hpp"

#include <cmath>

namespace cv::oclfeat::tracker {
namespace {

using device::Batch;
using device::View;
using lists::CornerList;
using pyramid::DevicePyramid;
using shared::Corner;
using Download = device::Download<Corner>;

/// A result is a list of corners that carry their places in the last result, or no number if they
/// are new. In stereo as many corners follow, for the right image.
class DevicePath final : public Path {
public:
    explicit DevicePath(const std::shared_ptr<const Plan>& itsPlan)
        : Path(itsPlan), last_(plan->levels), next_(plan->levels),
          detectorLevels_(plan->detectorHasOwnLevels
                              ? std::optional(DevicePyramid(plan->grid.pyramid))
                              : std::nullopt),
          grid_(plan->grid, detectorLevels_ ? *detectorLevels_ : next_, plan->capacity),
          merger_(plan->size, plan->params.mergeDistance, plan->capacity),
          mask_(device::borrowPackedImage(plan->size, CV_8UC1)),
          predicted_(device::borrowPackedImage({1, plan->capacity}, CV_32FC2)),
          live_(2 * plan->capacity), joined_(2 * plan->capacity), followed_(plan->capacity),
          kept_(plan->capacity), result_(joined_.capacity())
    {
        if (plan->equalization)
            equalizer_.emplace(*plan->equalization);
        if (plan->subPixel)
            subPixelWeights_ = device::Buffer::holding(plan->subPixel->weights);
    }

    bool serves(const Plan& wanted) const override
    {
        return Path::serves(wanted) && savedContext_.isCurrent();
    }

    Mat lastImage() const override
    {
        Mat image;
        savedContext_.runIn([&] {
            Batch batch;
            device::returnCopy(batch, last_.levels().front(), image);
            batch.wait();
        });
        return image;
    }

    void adopt(const Mat& image) override
    {
        liveCount_ = UNKNOWN;
        Batch batch;
        batch.upload(image, last_.levels().front());
        last_.build(batch, last_.levels().front());
        batch.wait();
    }

    std::vector<Step> run(const Frame& frame, const std::vector<Point2f>& live) override
    {
        const auto count = static_cast<int>(live.size());
        const int most = std::min(plan->capacity, count + grid_.mostKeypoints());
        const float tolerance = plan->params.backwardTolerance;
        const bool isStereo = !frame.right.empty();

        Batch batch;
        prepare(batch, frame.left, next_, leftRamp_);
        if (count != liveCount_)
            assignLive(batch, live);
        const View mask = onDevice(batch, frame.mask, mask_);
        const View guesses =
            count > 0 ? device::pointColumn(onDevice(batch, frame.predicted, predicted_)) : View();
        flow::CheckedFollow{last_, next_, live_, count, followed_, false, mask, guesses}.enqueue(
            batch, plan->flow, tolerance);
        merger_.run(batch, followed_, kept_);
        lists::join(batch, kept_, detect(batch, mask, count), plan->params.maxTracks, joined_);
        if (plan->subPixel) {
            const View points = lists::positionsOf(joined_, most);
            corners::refineOnDevice(batch, *plan->subPixel, subPixelWeights_,
                                    next_.levels().front(), points, points, kept_.buffer(),
                                    joined_.buffer());
        }
        if (isStereo) {
            if (!right_) {
                rightRamp_.emplace(plan->size);
                right_.emplace(plan->levels);
            }
            prepare(batch, frame.right, *right_, *rightRamp_);
            flow::CheckedFollow{next_, *right_, joined_, most, joined_, true, {}, {}}.enqueue(
                batch, plan->flow, tolerance);
        }
        result_.request(batch, joined_, isStereo ? 2 * most : most);
        batch.wait();

        return stepsOf(result_.entries(batch), result_.count(), isStereo);
    }

    void advance() override
    {
        std::swap(last_, next_);
        std::swap(live_, joined_);
        liveCount_ = result_.count();
    }

private:
    static constexpr int UNKNOWN = -1;

    /// A UMat itself, or a Mat's copy in `room`; no view if it is empty.
    static View onDevice(Batch& batch, const Input& input, const View& room)
    {
        if (input.empty() || input.umat())
            return device::isolatedView(batch, input);
        batch.upload(input.host(), room);
        return room;
    }

    static std::vector<Step> stepsOf(const Corner* corners, int count, bool isStereo)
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

    void prepare(Batch& batch, const Input& image, const DevicePyramid& pyramid,
                 device::Ramp& ramp) const
    {
        const View& first = pyramid.levels().front();
        const View grey = filters::greyOnDevice(batch, image, first, ramp);
        if (equalizer_)
            equalizer_->run(batch, grey, first);
        else if (grey.buffer.handle() != first.buffer.handle())
            batch.copy(grey, first);
        pyramid.build(batch, first);
    }

    void assignLive(Batch& batch, const std::vector<Point2f>& live)
    {
        liveCount_ = UNKNOWN;
        std::vector<Corner> corners;
        corners.reserve(live.size());
        for (const Point2f point : live)
            corners.push_back({0, point.x, point.y});
        live_.assign(batch, static_cast<int>(corners.size()), corners.data());
    }

    const CornerList& detect(Batch& batch, const View& mask, int mostKept)
    {
        const View& image = next_.levels().front();
        if (detectorLevels_)
            detectorLevels_->build(batch, image);
        return grid_.replenish(batch, detectorLevels_ ? *detectorLevels_ : next_, image, mask,
                               {lists::positionsOf(kept_, mostKept), plan->params.maxTracks});
    }

    device::SavedContext savedContext_;
    DevicePyramid last_;
    DevicePyramid next_;
    std::optional<DevicePyramid> right_;
    std::optional<DevicePyramid> detectorLevels_;
    std::optional<histogram::DeviceEqualizer> equalizer_;
    detectors::DeviceGrid grid_;
    lists::DeviceSpacer merger_;
    device::Buffer subPixelWeights_;
    // For those that come from the host. They are there from the start, since a first frame seldom
    // has them.
    View mask_;
    View predicted_;
    device::Ramp leftRamp_{plan->size};
    std::optional<device::Ramp> rightRamp_;

    CornerList live_; ///< The last result.
    int liveCount_ = UNKNOWN;
    CornerList joined_;
    CornerList followed_;
    CornerList kept_;
    Download result_;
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
