// SPDX-License-Identifier: Apache-2.0
#include "call/point_list.hpp"
#include "detectors/checks.hpp"
#include "detectors/detector.hpp"
#include "detectors/grid/camera.hpp"
#include "detectors/grid/params.hpp"

#include <opencv2/core/utils/trace.hpp>

namespace cv::oclfeat {
namespace {

using detectors::Camera;
using detectors::GRID_DETECTOR;
using detectors::GridLayout;
using detectors::KeyPointLists;
using detectors::Request;
using detectors::Requests;
using detectors::Task;

/// The working space of one call at a time.
struct Space {
    explicit Space(bool forSeveral) : isRig(forSeveral) {}

    const bool isRig;
    Pool<device::Arena> arenas;
    Pool<Camera> cameras;
    std::shared_ptr<Camera> last; ///< Of the last image of the last call that succeeded.
    CallMutex calls;              ///< Keeps getLevels from running during a call.
};

/// Settings, with the working spaces that were made for them.
struct Setup {
    GridDetector::Params params;
    Pool<Space> spaces{};
};

void check(const GridDetector::Params& params, Task task, const Request& request)
{
    const Input& image = request.image;
    if (task != Task::DETECT && !image.empty())
        filters::checkGreyOrColour(GRID_DETECTOR, "the image to describe", image.array(), {CV_8U});
    if (task == Task::DESCRIBE_GIVEN) {
        descriptors::checkOctaves(GRID_DETECTOR, request.keypoints, params.levels);
        request.output.checkCount(static_cast<int>(request.keypoints.size()));
    }
    if (image.empty())
        return;
    detectors::checkFrame(GRID_DETECTOR, image.array(), {CV_8U, CV_16U});
    detectors::checkThreshold(GRID_DETECTOR, params.threshold, image.depth());
    detectors::checkMask(GRID_DETECTOR, request.mask.array(), image.size());
}

/// A large image fills a device by itself, and its own launches are a tenth faster than a rig's.
bool shareLaunches(const Requests& requests)
{
    constexpr int mostPixels = 3 << 19;
    return requests.size() > 1 &&
           std::any_of(requests.begin(), requests.end(),
                       [](const Request& own) { return own.image.size().area() <= mostPixels; });
}

/// Delivers the result for an image that cannot hold a corner.
void deliverNothing(Task task, const Request& request)
{
    const size_t given = task == Task::DESCRIBE_GIVEN ? request.keypoints.size() : 0;
    request.output.deliver(
        Mat::zeros(static_cast<int>(given), descriptors::DESCRIPTOR_BYTES, CV_8UC1));
    request.keypoints.resize(given);
    for (KeyPoint& keypoint : request.keypoints)
        keypoint.angle = -1;
}

class GridDetectorImpl final : public detectors::Describing<GridDetector, detectors::StoredGrid> {
public:
    using Describing::Describing;
    using Describing::detect;

    Params getParams() const override { return settings(); }
    void setParams(const Params& params) override { replace(params); }

    void detect(InputArray image, std::vector<KeyPoint>& keypoints, InputArray mask) override
    {
        replenish(image, noArray(), keypoints, mask);
    }

    void replenish(InputArray image, InputArray tracked, std::vector<KeyPoint>& keypoints,
                   InputArray mask) override
    {
        CV_TRACE_FUNCTION();
        Call call(GRID_DETECTOR);
        if (!image.empty())
            checkImage(call.name, "the image", image);
        const Input points(tracked);
        checkPoints(call.name, "tracked", points, CV_32F);
        run(call, Task::DETECT,
            {{Input(image), Input(mask), points, {call.name, noArray()}, keypoints}});
    }

    void replenish(InputArrayOfArrays images, const std::vector<std::vector<Point2f>>& tracked,
                   KeyPointLists& keypoints, InputArrayOfArrays masks) override
    {
        checkListCount(GRID_DETECTOR, "tracked", tracked.size(),
                       checkedLength(GRID_DETECTOR, "images", images));
        runList(Task::DETECT, {images, masks, tracked}, keypoints, noArray());
    }

    void getLevels(OutputArrayOfArrays levels) const override
    {
        CV_TRACE_FUNCTION();
        Call call("GridDetector::getLevels");
        std::unique_lock lock(mutex());
        const std::shared_ptr<Space> space = last_;
        lock.unlock();
        const auto exclusive = space ? space->calls.hold() : std::unique_lock<std::mutex>();
        if (space && space->last && space->last->hasLevels()) {
            space->last->getLevels(call, levels);
        } else {
            checkImageList(call.name, "levels", levels, 0, 0);
            levels.release();
            Call::skipEmptyImage();
        }
    }

private:
    void replace(const Params& params) override
    {
        const std::lock_guard lock(mutex());
        Configured::replace(params);
        isSetupOutdated_ = true;
    }

    void run(Call& call, Task task, const Requests& requests) override
    {
        const std::shared_ptr<Setup> setup = currentSetup();
        for (const Request& request : requests)
            check(setup->params, task, request);
        const bool isRig = shareLaunches(requests);
        const auto space =
            setup->spaces.lease([&](const Space& idle) { return idle.isRig == isRig; },
                                [&] { return std::make_shared<Space>(isRig); }, 1);
        std::shared_ptr<Space> before =
            space.share(); // The previous one is freed outside the locks.
        const auto exclusive = space->calls.hold();
        runIn(*space, setup->params, call, task, requests);
        const std::lock_guard lock(mutex());
        last_.swap(before);
    }

    static void runIn(Space& space, const Params& params, Call& call, Task task,
                      const Requests& requests)
    {
        constexpr size_t spares = 3; // For callers who alternate sizes.
        std::vector<Pool<Camera>::Lease> leases;
        std::vector<Camera*> cameras;
        Requests busy;
        std::shared_ptr<Camera> last;
        JobSize job{task == Task::DESCRIBE_GIVEN ? rates::DESCRIPTION : rates::GRID};
        for (const Request& request : requests) {
            const Size size = request.image.size();
            const int depth = request.image.depth();
            const auto fits = [&](const Camera& idle) {
                return idle.layout.size == size && idle.layout.pyramid.type == depth;
            };
            const auto make = [&] {
                return std::make_shared<Camera>(GridLayout(params, size, depth));
            };
            const size_t kept = spares + requests.size() - 1 - leases.size();
            last = request.image.empty()
                       ? nullptr
                       : leases.emplace_back(space.cameras.lease(fits, make, kept)).share();
            if (last && !last->layout.levels.empty()) {
                cameras.push_back(last.get());
                busy.push_back(request);
                addRequest(job, task, request, last->layout.pyramid);
                job.isExact &= depth == CV_8U || params.response == RESPONSE_FAST;
            } else {
                deliverNothing(task, request);
            }
        }
        const auto onDevice = [&] {
            Camera::runOnDevice(space.arenas, space.isRig, task, cameras, busy);
        };
        const auto onCpu = [&] {
            detectors::runOnCpu(
                busy, [&](int i, const Request& own) { return cameras[i]->runOnCpu(task, own); });
        };
        if (leases.empty())
            Call::skipEmptyImage();
        else if (busy.empty() && task != Task::DETECT)
            Call::skip("the image is too small to hold a corner");
        else
            call.dispatch(detectors::hasUMat(requests), onDevice, onCpu, &job);
        space.last = last;
    }

    std::shared_ptr<Setup> currentSetup()
    {
        std::shared_ptr<Setup> outdated; // Freed outside the lock.
        const std::lock_guard lock(mutex());
        if (isSetupOutdated_)
            outdated = std::exchange(setup_, std::make_shared<Setup>(Setup{settings()}));
        isSetupOutdated_ = false;
        return setup_;
    }

    std::shared_ptr<Setup> setup_;
    bool isSetupOutdated_ = true;
    std::shared_ptr<Space> last_; ///< Of the last call that succeeded.
};

} // namespace

Ptr<GridDetector> GridDetector::create()
{
    return create(Params());
}

Ptr<GridDetector> GridDetector::create(const Params& params)
{
    return makePtr<GridDetectorImpl>(params);
}

} // namespace cv::oclfeat
