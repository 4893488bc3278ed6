// SPDX-License-Identifier: Apache-2.0
#include "detectors/grid/camera.hpp"

#include "cpu/image.hpp"
#include "device/points.hpp"
#include "lists/point_tree.hpp"

namespace cv::oclfeat::detectors {

using descriptors::Angles;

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

    void enqueue(Batch& batch, Task task, const Request& request, const frames::Frame& frame,
                 const View& allowed)
    {
        if (task == Task::DETECT) {
            const Tracked tracked = takeTracks(batch, request.tracked);
            detected = &grid.replenish(batch, frame, allowed, tracked);
            return;
        }
        if (!describer)
            describer.emplace(layout.pyramid);
        if (task == Task::DESCRIBE_GIVEN) {
            levels.keepFirstLevel(batch, frame);
            describer->enqueueGiven(batch, frame, Angles::FIND, request.output, request.keypoints);
        } else {
            describer->enqueue(batch, frame, grid.replenish(batch, frame, allowed, {}),
                               grid.mostKeypoints(), guess(), request.output);
        }
    }

    void finish(Batch& batch, Task task, const Request& request)
    {
        std::vector<KeyPoint>& keypoints = request.keypoints;
        if (task == Task::DESCRIBE_GIVEN) {
            const shared::Oriented* const found = describer->finish(batch, request.output);
            for (size_t i = 0; i < keypoints.size(); ++i)
                keypoints[i].angle = found[i].angle;
            return;
        }
        if (task == Task::DETECT) {
            const shared::Corner* const corners = result.entries(batch);
            grid.makeKeypoints(corners, result.count(), keypoints);
        } else {
            describer->deliver(batch, request.output, FAST_DIAMETER, keypoints);
        }
        lastCount = static_cast<int>(keypoints.size());
    }

    int guess() const { return std::max(USUAL_KEYPOINTS, lastCount + lastCount / 8); }

    const GridLayout& layout;
    frames::DeviceFrame levels{{layout.pyramid}, frames::Use::SINGLE_CALLS};
    DeviceGrid grid{layout, USUAL_TRACKS};
    View mask = device::borrowPackedImage(layout.size, CV_8UC1);
    device::List<Point2f> tracks{USUAL_TRACKS};
    device::Download<shared::Corner> result{grid.mostKeypoints()};
    const lists::CornerList* detected = nullptr; ///< What `result` is to download.
    int lastCount = 0;
    std::optional<descriptors::DeviceDescriber> describer; ///< Created when a call first needs it.
};

Features Camera::runOnCpu(Task task, const Request& request)
{
    areLevelsOnHost_ = false;
    levelsOnDevice_.reset();
    onHost_.load({layout.pyramid}, request.image.host());
    areLevelsOnHost_ = true;
    Features found{task == Task::DESCRIBE_GIVEN
                       ? request.keypoints
                       : gridOnCpu(layout, onHost_.levels(), request.mask.host(),
                                   pointsOf<float>(request.tracked)),
                   {}};
    if (task != Task::DETECT)
        found.descriptors = descriptors::describeOnCpu(
            layout.pyramid, onHost_.levels(), Angles::FIND, request.output, found.keypoints);
    return found;
}

void Camera::runOnDevice(Pool<device::Arena>& arenas, bool merges, Task task,
                         const std::vector<Camera*>& cameras, const Requests& requests)
{
    std::vector<Pool<OnDevice>::Lease> spaces;
    device::RigScale scale;
    for (const Camera* camera : cameras)
        scale.add(camera->layout.size, camera->layout.pyramid.levels.size());
    device::Rig rig(arenas, scale, merges);
    for (size_t i = 0; i < cameras.size(); ++i) {
        Camera& camera = *cameras[i];
        // First whatever can refuse an image, so that a refusal leaves the last call's levels.
        if (task != Task::DESCRIBE_GIVEN)
            requireDeviceResponse(camera.layout);
        const frames::Source source(requests[i].image);
        OnDevice& space = *spaces.emplace_back(
            camera.onDevice_.lease([](const OnDevice& idle) { return idle.levels.isCurrent(); },
                                   [&] { return std::make_shared<OnDevice>(camera.layout); }));
        const View mask = device::viewInRig(rig[i], requests[i].mask, space.mask);
        camera.areLevelsOnHost_ = false;
        camera.levelsOnDevice_.reset();
        space.enqueue(rig[i], task, requests[i], space.levels.load(rig[i], source), mask);
    }
    // The downloads come last, since each one interrupts the kernels.
    for (size_t i = 0; task == Task::DETECT && i < cameras.size(); ++i)
        spaces[i]->result.request(rig[i], *spaces[i]->detected, spaces[i]->guess());
    rig.wait();
    const bool isOffloaded = !hasUMat(requests);
    for (size_t i = 0; i < cameras.size(); ++i) {
        spaces[i]->finish(rig[i], task, requests[i]);
        cameras[i]->levelsOnDevice_ = spaces[i].share();
        cameras[i]->wasOffloaded_ = isOffloaded;
    }
    rig.leave();
}

void Camera::getLevels(Call& call, OutputArrayOfArrays levels) const
{
    const auto count = static_cast<int>(layout.levels.size());
    checkImageList(call.name, "levels", levels, count, layout.pyramid.type);
    const auto onDevice = [&] {
        const frames::DeviceFrame& frame = levelsOnDevice_->levels;
        if (!frame.isInCurrentContext())
            throw Declined("the detector's levels belong to another OpenCL context");
        Batch batch;
        levels.create(count, 1, layout.pyramid.type);
        for (int i = 0; i < count; ++i)
            device::returnCopy(batch, frame.levels()[i], levels, i);
        batch.leave();
    };
    const auto onCpu = [&] {
        const std::vector<Mat> own =
            areLevelsOnHost_ ? onHost_.levels() : levelsOnDevice_->levels.download(count);
        levels.create(count, 1, layout.pyramid.type);
        for (int i = 0; i < count; ++i) {
            cpu::HostOutput output(levels, own[i].size(), own[i].type(), {}, i);
            own[i].copyTo(output.mat());
        }
    };
    if (!areLevelsOnHost_)
        checkDriverNotLost();
    // A caller who has only Mats need not know that the levels lie on a device, or on which.
    call.dispatch(!areLevelsOnHost_ && (!wasOffloaded_ || levels.isUMatVector()), onDevice, onCpu);
}

} // namespace cv::oclfeat::detectors
