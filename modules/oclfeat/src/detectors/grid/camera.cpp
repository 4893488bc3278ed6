// SPDX-License-Identifier: Apache-2.0
#include "detectors/grid/camera.hpp"

#include "call/point_list.hpp"
#include "device/context.hpp"
#include "device/points.hpp"
#include "filters/grey.hpp"
#include "lists/point_tree.hpp"

namespace cv::oclfeat::detectors {

using descriptors::Angles;
using descriptors::DescriptorOutput;
using device::Batch;
using device::View;
using TrackList = device::List<Point2f>;

struct Camera::OnDevice {
    /// Keypoints that are downloaded before their number is known, unless the last frame had more.
    static constexpr int USUAL_KEYPOINTS = 1 << 15;
    /// Room for so many tracked points is there from the start, since a first frame has none.
    static constexpr int USUAL_TRACKS = 1 << 14;

    explicit OnDevice(const GridLayout& layout)
        : pyramid(layout.pyramid), grid(layout, pyramid, USUAL_TRACKS),
          mask(device::borrowPackedImage(layout.size, CV_8UC1)), result(grid.mostKeypoints())
    {
    }

    /// Fills `tracks`.
    Tracked takeTracks(Batch& batch, const Input& tracked, const GridLayout& layout)
    {
        const int count = countOf(tracked);
        if (count > tracks.capacity())
            tracks = TrackList(int64{2} * count);
        if (count == 0)
            return {};
        Tracked taken{tracks.column(count, CV_32FC2)};
        const bool isCrowd = lists::wouldCrowdBins(layout.size, layout.params.trackRadius, count);
        if (!isCrowd && tracked.umat() && device::Buffer::takes(*tracked.umat())) {
            tracks.assign(batch, count, nullptr);
            batch.copy(device::pointColumn({*tracked.umat(), ACCESS_READ}), taken.points);
            return taken;
        }
        std::vector<Point2f> points = pointsOf<float>(tracked);
        tracks.assign(batch, count, points.data());
        if (isCrowd) {
            const Mat boxes = lists::PointTree(layout.inside(std::move(points))).boxes();
            const View room = device::borrowPackedImage(boxes.size(), boxes.type());
            batch.upload(boxes, room);
            taken.tree = room.buffer;
        }
        return taken;
    }

    int guess() const { return std::max(USUAL_KEYPOINTS, lastCount + lastCount / 8); }

    /// Copies of the levels, whichever context is current.
    std::vector<Mat> downloadLevels() const
    {
        std::vector<Mat> levels(pyramid.levels().size());
        savedContext.runIn([&] {
            Batch batch;
            for (size_t i = 0; i < levels.size(); ++i)
                device::returnCopy(batch, pyramid.levels()[i], levels[i]);
            batch.wait();
        });
        return levels;
    }

    device::SavedContext savedContext;
    pyramid::DevicePyramid pyramid;
    DeviceGrid grid;
    /// For one that comes as a Mat. It is there from the start, since a first frame seldom has one.
    View mask;
    TrackList tracks{USUAL_TRACKS};
    device::Download<shared::Corner> result;
    const lists::CornerList* listed = nullptr;
    const shared::Corner* corners = nullptr;
    int lastCount = 0;
    std::optional<descriptors::DeviceDescriber> describer; ///< None until a call needs it.
};

Camera::Camera(GridLayout frameLayout) : layout(std::move(frameLayout)) {}

Camera::~Camera() = default;

void Camera::buildOnCpu(const Frame& frame)
{
    levels_ = Levels::NONE;
    Mat& first = hostPyramid_.firstLevel(layout.pyramid);
    filters::greyOnCpu(frame.image.host(), first).copyTo(first);
    hostPyramid_.buildFromFirst(layout.pyramid);
    levels_ = Levels::ON_HOST;
}

std::vector<KeyPoint> Camera::runOnCpu(const Frame& frame)
{
    buildOnCpu(frame);
    return gridOnCpu(layout, hostPyramid_, frame.mask.host(), pointsOf<float>(frame.tracked));
}

void Camera::describeOnCpu(const Frame& frame, bool areGiven, const DescriptorOutput& output,
                           std::vector<KeyPoint>& keypoints)
{
    if (areGiven)
        buildOnCpu(frame);
    std::vector<KeyPoint> own = areGiven ? keypoints : runOnCpu(frame);
    output.deliver(descriptors::describeOnCpu(layout.pyramid, hostPyramid_.levels(), Angles::FIND,
                                              output, own));
    keypoints = std::move(own);
}

std::pair<View, View> Camera::buildOnDevice(Batch& batch, const Frame& frame)
{
    // First whatever can refuse the frame, so that a refusal leaves the last one's levels.
    View image = frame.image.umat() ? device::isolatedView(batch, frame.image) : View();
    View mask = frame.mask.umat() ? device::isolatedView(batch, frame.mask) : View();

    levels_ = Levels::NONE;
    if (!device_ || !device_->savedContext.isCurrent()) {
        device_.reset();
        device_ = std::make_unique<OnDevice>(layout);
    }
    const View& first = device_->pyramid.levels().front();
    if (frame.image.umat()) {
        image = filters::greyOnDevice(batch, image, first);
    } else {
        image = first;
        batch.upload(filters::greyOnCpu(frame.image), image);
    }
    if (!frame.mask.umat() && !frame.mask.empty()) {
        mask = device_->mask;
        batch.upload(frame.mask.host(), mask);
    }
    device_->pyramid.build(batch, image);
    return {image, mask};
}

void Camera::describeOnDevice(const Frame& frame, bool areGiven, const DescriptorOutput& output,
                              std::vector<KeyPoint>& keypoints)
{
    if (!areGiven)
        requireDeviceResponse(layout);
    try {
        Batch batch;
        const auto [image, mask] = buildOnDevice(batch, frame);
        OnDevice& own = *device_;
        descriptors::DeviceDescriber& describer =
            own.describer ? *own.describer : own.describer.emplace(layout.pyramid, own.pyramid);
        if (areGiven) {
            if (image.buffer.handle() != own.pyramid.buffer().handle())
                batch.copy(image, own.pyramid.levels().front());
            describer.describeGiven(batch, image, Angles::FIND, output, keypoints);
        } else {
            describer.enqueue(batch, image, own.grid.replenish(batch, own.pyramid, image, mask, {}),
                              own.grid.mostKeypoints(), own.guess(), output);
            batch.wait();
            describer.deliver(batch, output, FAST_DIAMETER, keypoints);
            own.lastCount = static_cast<int>(keypoints.size());
        }
        levels_ = Levels::ON_DEVICE;
    } catch (...) {
        abandonFrame();
        throw;
    }
}

void Camera::enqueue(Batch& batch, const Frame& frame)
{
    requireDeviceResponse(layout);
    const auto [image, mask] = buildOnDevice(batch, frame);
    device_->listed = &device_->grid.replenish(batch, device_->pyramid, image, mask,
                                               device_->takeTracks(batch, frame.tracked, layout));
}

void Camera::requestResult(Batch& batch)
{
    device_->result.request(batch, *device_->listed, device_->guess());
}

void Camera::completeResult(Batch& batch)
{
    device_->corners = device_->result.entries(batch);
    device_->lastCount = device_->result.count();
    levels_ = Levels::ON_DEVICE;
}

void Camera::makeKeypoints(std::vector<KeyPoint>& keypoints) const
{
    device_->grid.makeKeypoints(device_->corners, device_->lastCount, keypoints);
}

void Camera::abandonFrame()
{
    if (levels_ == Levels::NONE)
        device_.reset();
}

void Camera::getLevels(Call& call, OutputArrayOfArrays levels) const
{
    const auto count = static_cast<int>(layout.levels.size());
    checkImageList(call.name, "levels", levels, count, layout.pyramid.type);
    const auto onDevice = [&] {
        if (!device_->savedContext.isCurrent())
            throw Declined("the detector's levels belong to another OpenCL context");
        Batch batch;
        levels.create(count, 1, layout.pyramid.type);
        for (int i = 0; i < count; ++i)
            device::returnCopy(batch, device_->pyramid.levels()[i], levels, i);
        batch.leave();
    };
    const auto onCpu = [&] {
        const std::vector<Mat> own =
            levels_ == Levels::ON_HOST ? hostPyramid_.levels() : device_->downloadLevels();
        levels.create(count, 1, layout.pyramid.type);
        for (int i = 0; i < count; ++i) {
            cpu::HostOutput output(levels, own[i].size(), own[i].type(), {}, i);
            own[i].copyTo(output.mat());
        }
    };
    call.dispatch(levels_ == Levels::ON_DEVICE, onDevice, onCpu);
}

} // namespace cv::oclfeat::detectors
