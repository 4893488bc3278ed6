// SPDX-License-Identifier: Apache-2.0
#include "detectors/grid/rig.hpp"

#include "cpu/image.hpp"
#include "device/points.hpp"
#include "lists/point_tree.hpp"

#include <deque>

namespace cv::oclfeat::detectors {

using descriptors::Angles;
using descriptors::DescriptorOutput;

namespace {

std::pair<Size, int> formatOf(const Inputs& inputs)
{
    return inputs.image.empty() ? std::pair(Size(), 0)
                                : std::pair(inputs.image.size(), inputs.image.depth());
}

/// One camera's stages. Space for a mask and for tracked points is there from the start, so that a
/// later frame allocates nothing.
struct DeviceCamera {
    /// Keypoints to download before their number is known, unless the last frame had more.
    static constexpr int USUAL_KEYPOINTS = 1 << 15;
    static constexpr int USUAL_TRACKS = 1 << 14;

    explicit DeviceCamera(const GridLayout& itsLayout) : layout(itsLayout) {}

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
    DeviceGrid grid{layout, USUAL_TRACKS};
    View mask = device::borrowPackedImage(layout.size, CV_8UC1);
    device::List<Point2f> tracks{USUAL_TRACKS};
    device::Download<shared::Corner> result{grid.mostKeypoints()};
    int lastCount = 0;
    std::optional<descriptors::DeviceDescriber> describer; ///< Created when a call first needs it.
};

} // namespace

struct Rig::OnDevice {
    frames::Frames frames;
    std::deque<DeviceCamera> cameras;
};

Rig::Rig(const GridDetector::Params& params, const std::vector<Inputs>& inputs)
{
    for (size_t i = 0; i < inputs.size(); ++i) {
        const auto [size, depth] = formats_.emplace_back(formatOf(inputs[i]));
        if (size.empty())
            continue;
        if (GridLayout layout(params, size, depth); !layout.levels.empty())
            cameras_.push_back({i, std::move(layout)});
    }
}

bool Rig::takes(const std::vector<Inputs>& inputs) const
{
    return std::equal(
        inputs.begin(), inputs.end(), formats_.begin(), formats_.end(),
        [](const Inputs& own, const auto& format) { return formatOf(own) == format; });
}

void Rig::deliver(const Results& results,
                  const std::function<void(size_t, std::vector<KeyPoint>&)>& fill) const
{
    std::vector<KeyPoint>* const lists = results();
    for (size_t i = 0, camera = 0; i < formats_.size(); ++i) {
        if (camera < cameras_.size() && cameras_[camera].index == i)
            fill(camera++, lists[i]);
        else
            lists[i].clear();
    }
}

const std::vector<Mat>& Rig::loadOnCpu(Camera& camera, const Inputs& inputs)
{
    areLevelsOnHost_ = false;
    levelsOnDevice_.reset();
    camera.onHost.load({camera.layout.pyramid}, inputs.image.host());
    areLevelsOnHost_ = &camera == &cameras_.back();
    return camera.onHost.levels();
}

void Rig::detectOnCpu(const std::vector<Inputs>& inputs, const Results& results)
{
    std::vector<std::vector<KeyPoint>> found;
    for (Camera& camera : cameras_) {
        const Inputs& own = inputs[camera.index];
        found.push_back(gridOnCpu(camera.layout, loadOnCpu(camera, own), own.mask.host(),
                                  pointsOf<float>(own.tracked)));
    }
    deliver(results, [&](size_t camera, auto& keypoints) { keypoints = std::move(found[camera]); });
}

void Rig::describeOnCpu(const Inputs& inputs, bool areGiven, const DescriptorOutput& output,
                        std::vector<KeyPoint>& keypoints)
{
    const GridLayout& layout = cameras_.front().layout;
    const std::vector<Mat>& levels = loadOnCpu(cameras_.front(), inputs);
    std::vector<KeyPoint> own =
        areGiven ? keypoints : gridOnCpu(layout, levels, inputs.mask.host(), {});
    output.deliver(descriptors::describeOnCpu(layout.pyramid, levels, Angles::FIND, output, own));
    keypoints = std::move(own);
}

Pool<Rig::OnDevice>::Lease Rig::leaseDevice()
{
    const auto make = [&] {
        std::vector<frames::Spec> specs;
        specs.reserve(cameras_.size());
        for (const Camera& camera : cameras_)
            specs.push_back({camera.layout.pyramid});
        auto space = std::make_shared<OnDevice>(OnDevice{{specs, frames::Use::SINGLE_CALLS}, {}});
        for (const Camera& camera : cameras_)
            space->cameras.emplace_back(camera.layout);
        return space;
    };
    return onDevice_.lease([](const OnDevice& space) { return space.frames.isInCurrentContext(); },
                           make);
}

std::vector<frames::Frame> Rig::loadOnDevice(Batch& batch, OnDevice& space,
                                             const std::vector<Inputs>& inputs,
                                             std::vector<View>& masks)
{
    // Steps that can reject an image come first, so that a failure keeps the last call's levels.
    std::vector<frames::Source> sources;
    for (size_t i = 0; i < cameras_.size(); ++i) {
        const Inputs& own = inputs[cameras_[i].index];
        sources.emplace_back(own.image);
        masks.push_back(device::viewOrUpload(batch, own.mask, space.cameras[i].mask));
    }
    areLevelsOnHost_ = false;
    levelsOnDevice_.reset();
    return space.frames.load(batch, sources);
}

void Rig::detectOnDevice(const std::vector<Inputs>& inputs, const Results& results)
{
    for (const Camera& camera : cameras_)
        requireDeviceResponse(camera.layout);
    const auto space = leaseDevice();
    std::deque<DeviceCamera>& cameras = space->cameras;

    Batch batch;
    std::vector<View> masks;
    const std::vector<frames::Frame> frames = loadOnDevice(batch, *space, inputs, masks);
    std::vector<const lists::CornerList*> found(cameras.size());
    for (size_t i = 0; i < cameras.size(); ++i) {
        const Tracked tracked = cameras[i].takeTracks(batch, inputs[cameras_[i].index].tracked);
        found[i] = &cameras[i].grid.replenish(batch, frames[i], masks[i], tracked);
    }
    // The downloads come last, since each one interrupts the kernels.
    for (size_t i = 0; i < cameras.size(); ++i)
        cameras[i].result.request(batch, *found[i], cameras[i].guess());
    batch.wait();
    for (DeviceCamera& camera : cameras) {
        camera.result.entries(batch); // This waits again if the list is longer than the guess.
        camera.lastCount = camera.result.count();
    }

    levelsOnDevice_ = space.share();
    deliver(results, [&](size_t i, auto& keypoints) {
        DeviceCamera& camera = cameras[i];
        camera.grid.makeKeypoints(camera.result.entries(batch), camera.lastCount, keypoints);
    });
}

void Rig::describeOnDevice(const Inputs& inputs, bool areGiven, const DescriptorOutput& output,
                           std::vector<KeyPoint>& keypoints)
{
    if (!areGiven)
        requireDeviceResponse(cameras_.front().layout);
    const auto space = leaseDevice();
    DeviceCamera& camera = space->cameras.front();
    if (!camera.describer)
        camera.describer.emplace(camera.layout.pyramid);

    Batch batch;
    std::vector<View> masks;
    const frames::Frame frame = loadOnDevice(batch, *space, {inputs}, masks).front();
    if (areGiven) {
        space->frames.keepFirstLevel(batch, 0, frame);
        camera.describer->describeGiven(batch, frame, Angles::FIND, output, keypoints);
    } else {
        camera.describer->enqueue(batch, frame, camera.grid.replenish(batch, frame, masks[0], {}),
                                  camera.grid.mostKeypoints(), camera.guess(), output);
        batch.wait();
        camera.describer->deliver(batch, output, FAST_DIAMETER, keypoints);
        camera.lastCount = static_cast<int>(keypoints.size());
    }
    levelsOnDevice_ = space.share();
}

void Rig::getLevels(Call& call, OutputArrayOfArrays levels) const
{
    const size_t last = cameras_.size() - 1;
    const pyramid::Layout& layout = cameras_[last].layout.pyramid;
    const auto count = static_cast<int>(layout.levels.size());
    checkImageList(call.name, "levels", levels, count, layout.type);
    const auto onDevice = [&] {
        const frames::Frames& frames = levelsOnDevice_->frames;
        if (!frames.isInCurrentContext())
            throw Declined("the detector's levels belong to another OpenCL context");
        Batch batch;
        levels.create(count, 1, layout.type);
        for (int i = 0; i < count; ++i)
            device::returnCopy(batch, frames.levels(last)[i], levels, i);
        batch.leave();
    };
    const auto onCpu = [&] {
        const std::vector<Mat> own = areLevelsOnHost_
                                         ? cameras_[last].onHost.levels()
                                         : levelsOnDevice_->frames.download(last, count);
        levels.create(count, 1, layout.type);
        for (int i = 0; i < count; ++i) {
            cpu::HostOutput output(levels, own[i].size(), own[i].type(), {}, i);
            own[i].copyTo(output.mat());
        }
    };
    call.dispatch(!areLevelsOnHost_, onDevice, onCpu);
}

} // namespace cv::oclfeat::detectors
