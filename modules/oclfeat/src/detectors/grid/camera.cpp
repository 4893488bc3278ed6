// SPDX-License-Identifier: Apache-2.0
#include "detectors/grid/camera.hpp"

#include "cpu/image.hpp"
#include "device/points.hpp"
#include "lists/point_tree.hpp"

namespace cv::oclfeat::detectors {

using descriptors::Angles;
using descriptors::DescriptorOutput;

/// One camera's stages. Space for a mask and for tracked points is there from the start, so that a
/// later frame allocates nothing.
struct Camera::OnDevice {
    /// Keypoints to download before their number is known, unless the last frame had more.
    static constexpr int USUAL_KEYPOINTS = 1 << 15;
    static constexpr int USUAL_TRACKS = 1 << 14;

    explicit OnDevice(const GridLayout& itsLayout) : layout(itsLayout) {}

    /// Copies the caller's tracked points into `tracks`, and builds a tree if they are crowded.
    Tracked takeTracks(Batch& batch, const Input& tracked)
    {
        const int count = countOf(tracked);
        if (count > tracks.capacity())
            tracks = device::List<Point2f>(int64{2} * count);
        if (count == 0)
            return {};
        Tracked taken{tracks.column(count, CV_32FC2)};
        const bool isCrowd = lists::wouldCrowdBins(layout.size, layout.params.trackRadius, count);
        if (!isCrowd && tracked.umat() && Buffer::takes(*tracked.umat())) {
            tracks.assign(batch, count, nullptr);
            batch.copy(device::pointColumn({*tracked.umat(), ACCESS_READ}), taken.points);
            return taken;
        }
        std::vector<Point2f> points = pointsOf<float>(tracked);
        tracks.assign(batch, count, points.data());
        if (isCrowd) {
            const Mat boxes = lists::PointTree(layout.inside(std::move(points))).boxes();
            const View tree = device::borrowPackedImage(boxes.size(), boxes.type());
            batch.upload(boxes, tree);
            taken.tree = tree.buffer;
        }
        return taken;
    }

    int guess() const { return std::max(USUAL_KEYPOINTS, lastCount + lastCount / 8); }

    const GridLayout& layout;
    frames::Frames frames{{{layout.pyramid}}, frames::Use::SINGLE_CALLS};
    DeviceGrid grid{layout, USUAL_TRACKS};
    View mask = device::borrowPackedImage(layout.size, CV_8UC1);
    device::List<Point2f> tracks{USUAL_TRACKS};
    device::Download<shared::Corner> result{grid.mostKeypoints()};
    int lastCount = 0;
    std::optional<descriptors::DeviceDescriber> describer; ///< Created when a call first needs it.
};

/// An image whose pyramid is queued, with the working space that the call has leased for it.
struct Camera::Loaded {
    Pool<OnDevice>::Lease space;
    frames::Frame frame;
    View mask;
};

void Camera::loadOnCpu(const Inputs& inputs)
{
    areLevelsOnHost_ = false;
    levelsOnDevice_.reset();
    onHost_.load({layout.pyramid}, inputs.image.host());
    areLevelsOnHost_ = true;
}

std::vector<KeyPoint> Camera::detectOnCpu(const Inputs& inputs)
{
    loadOnCpu(inputs);
    return gridOnCpu(layout, onHost_.levels(), inputs.mask.host(), pointsOf<float>(inputs.tracked));
}

void Camera::describeOnCpu(const Inputs& inputs, bool areGiven, const DescriptorOutput& output,
                           std::vector<KeyPoint>& keypoints)
{
    if (areGiven)
        loadOnCpu(inputs);
    std::vector<KeyPoint> own = areGiven ? keypoints : detectOnCpu(inputs);
    output.deliver(
        descriptors::describeOnCpu(layout.pyramid, onHost_.levels(), Angles::FIND, output, own));
    keypoints = std::move(own);
}

Camera::Loaded Camera::loadOnDevice(Batch& batch, const Inputs& inputs)
{
    // First whatever can refuse an image, so that a refusal leaves the last call's levels.
    std::vector<frames::Source> sources;
    sources.emplace_back(inputs.image);
    auto space =
        onDevice_.lease([](const OnDevice& idle) { return idle.frames.isInCurrentContext(); },
                        [&] { return std::make_shared<OnDevice>(layout); });
    View mask = device::viewOrUpload(batch, inputs.mask, space->mask);
    areLevelsOnHost_ = false;
    levelsOnDevice_.reset();
    frames::Frame frame = std::move(space->frames.load(batch, sources).front());
    return {std::move(space), std::move(frame), std::move(mask)};
}

void Camera::detectOnDevice(const std::vector<Camera*>& cameras, const std::vector<Inputs>& inputs,
                            const Results& results)
{
    struct Job {
        size_t index;
        Pool<OnDevice>::Lease space;
        const lists::CornerList& found;
    };
    std::vector<Job> jobs;
    Batch batch;
    for (size_t i = 0; i < cameras.size(); ++i) {
        if (!cameras[i])
            continue;
        requireDeviceResponse(cameras[i]->layout);
        auto [space, frame, mask] = cameras[i]->loadOnDevice(batch, inputs[i]);
        const Tracked tracked = space->takeTracks(batch, inputs[i].tracked);
        const lists::CornerList& found = space->grid.replenish(batch, frame, mask, tracked);
        jobs.push_back({i, std::move(space), found});
    }
    // The downloads come last, since each one interrupts the kernels.
    for (const Job& job : jobs)
        job.space->result.request(batch, job.found, job.space->guess());
    batch.wait();
    for (const Job& job : jobs)
        job.space->result.entries(batch); // A list that is longer than was guessed waits again.

    std::vector<KeyPoint>* const lists = results();
    for (size_t i = 0; i < cameras.size(); ++i)
        if (!cameras[i])
            lists[i].clear();
    for (const auto& [index, space, found] : jobs) {
        cameras[index]->levelsOnDevice_ = space.share();
        space->lastCount = space->result.count();
        space->grid.makeKeypoints(space->result.entries(batch), space->lastCount, lists[index]);
    }
}

void Camera::describeOnDevice(const Inputs& inputs, bool areGiven, const DescriptorOutput& output,
                              std::vector<KeyPoint>& keypoints)
{
    if (!areGiven)
        requireDeviceResponse(layout);
    Batch batch;
    const auto [space, frame, mask] = loadOnDevice(batch, inputs);
    descriptors::DeviceDescriber& describer =
        space->describer ? *space->describer : space->describer.emplace(layout.pyramid);
    if (areGiven) {
        space->frames.keepFirstLevel(batch, 0, frame);
        describer.describeGiven(batch, frame, Angles::FIND, output, keypoints);
    } else {
        describer.enqueue(batch, frame, space->grid.replenish(batch, frame, mask, {}),
                          space->grid.mostKeypoints(), space->guess(), output);
        batch.wait();
        describer.deliver(batch, output, FAST_DIAMETER, keypoints);
        space->lastCount = static_cast<int>(keypoints.size());
    }
    levelsOnDevice_ = space.share();
}

void Camera::getLevels(Call& call, OutputArrayOfArrays levels) const
{
    const auto count = static_cast<int>(layout.levels.size());
    checkImageList(call.name, "levels", levels, count, layout.pyramid.type);
    const auto onDevice = [&] {
        const frames::Frames& frames = levelsOnDevice_->frames;
        if (!frames.isInCurrentContext())
            throw Declined("the detector's levels belong to another OpenCL context");
        Batch batch;
        levels.create(count, 1, layout.pyramid.type);
        for (int i = 0; i < count; ++i)
            device::returnCopy(batch, frames.levels(0)[i], levels, i);
        batch.leave();
    };
    const auto onCpu = [&] {
        const std::vector<Mat> own =
            areLevelsOnHost_ ? onHost_.levels() : levelsOnDevice_->frames.download(0, count);
        levels.create(count, 1, layout.pyramid.type);
        for (int i = 0; i < count; ++i) {
            cpu::HostOutput output(levels, own[i].size(), own[i].type(), {}, i);
            own[i].copyTo(output.mat());
        }
    };
    call.dispatch(!areLevelsOnHost_, onDevice, onCpu);
}

} // namespace cv::oclfeat::detectors
