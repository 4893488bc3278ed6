// SPDX-License-Identifier: Apache-2.0
#include "call/configured.hpp"
#include "call/dispatch.hpp"
#include "call/lease.hpp"
#include "call/point_list.hpp"
#include "detectors/checks.hpp"
#include "detectors/grid/camera.hpp"
#include "detectors/grid/params.hpp"

#include <opencv2/core/utils/trace.hpp>

#include <list>

namespace cv::oclfeat {
namespace {

using detectors::Camera;
using detectors::Frame;
using detectors::GRID_DETECTOR;
using KeyPointLists = std::vector<std::vector<KeyPoint>>;
using CameraPtr = std::shared_ptr<Camera>;

struct Workspace {
    uint64 revision = 0;          ///< Of the settings that the cameras were made for.
    std::list<CameraPtr> cameras; ///< The most recently used first.
};

/// The cameras that one call has to itself. A few more are kept for callers who alternate sizes.
class Cameras {
public:
    Cameras(IdleSpaces<Workspace>& idle, const GridDetector::Params& params, uint64 revision,
            const std::vector<Frame>& frames)
        : ofFrames(frames.size()), lease_(idle)
    {
        constexpr size_t spareCameras = 3;
        std::list<CameraPtr>& kept = lease_.space().cameras;
        if (std::exchange(lease_.space().revision, revision) != revision)
            kept.clear();
        auto unused = kept.begin();
        for (size_t i = 0; i < frames.size(); ++i) {
            const Frame& frame = frames[i];
            if (frame.image.empty())
                continue;
            const Size size = frame.image.size();
            const int type = frame.image.depth(); // Once it is grey.
            detectors::checkFrame(GRID_DETECTOR, frame.image.array(), {CV_8U, CV_16U});
            detectors::checkThreshold(GRID_DETECTOR, params.threshold, type);
            detectors::checkMask(GRID_DETECTOR, frame.mask.array(), size);
            auto camera = std::find_if(unused, kept.end(), [&](const CameraPtr& other) {
                return other->layout.size == size && other->layout.pyramid.type == type;
            });
            if (camera == kept.end())
                camera = kept.insert(
                    camera, std::make_shared<Camera>(detectors::GridLayout(params, size, type)));
            if (camera == unused)
                ++unused;
            else
                kept.splice(unused, kept, camera);
            if (!(*camera)->layout.levels.empty()) {
                ofFrames[i] = *camera;
                turns_.push_back((*camera)->calls.hold());
            }
        }
        while (kept.size() > frames.size() + spareCameras)
            kept.pop_back();
    }

    std::vector<CameraPtr> ofFrames; ///< None for an image that cannot hold a corner.

private:
    Lease<Workspace> lease_;
    std::vector<std::unique_lock<std::mutex>> turns_;
};

class GridDetectorImpl final : public Configured<GridDetector, detectors::StoredGrid> {
public:
    using Configured::Configured;

    Params getParams() const override { return settings(); }
    void setParams(const Params& params) override { replace(params); }

    void detect(InputArray image, std::vector<KeyPoint>& keypoints, InputArray mask) override
    {
        replenish(image, noArray(), keypoints, mask);
    }

    void detect(InputArrayOfArrays images, KeyPointLists& keypoints,
                InputArrayOfArrays masks) override
    {
        replenish(images, std::vector<std::vector<Point2f>>(countOf(images)), keypoints, masks);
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
        run(call, {{Input(image), Input(mask), points}}, [&] { return &keypoints; });
    }

    void replenish(InputArrayOfArrays images, const std::vector<std::vector<Point2f>>& tracked,
                   KeyPointLists& keypoints, InputArrayOfArrays masks) override
    {
        CV_TRACE_FUNCTION();
        Call call(GRID_DETECTOR);
        const size_t count = countOf(images);
        OCLFEAT_REQUIRE(call.name, isImageList(images) || images.empty(),
                        "images is not a vector; give a vector of Mat or UMat");
        OCLFEAT_REQUIRE(call.name, tracked.size() == count,
                        "tracked has %zu lists; give one for each of the %zu images",
                        tracked.size(), count);
        OCLFEAT_REQUIRE(call.name, masks.empty() || countOf(masks) == count,
                        "masks has %zu images; give none, or one for each of the %zu images",
                        countOf(masks), count);
        std::vector<Frame> frames;
        frames.reserve(count);
        for (int i = 0; i < static_cast<int>(count); ++i)
            frames.push_back({Input(images, i), masks.empty() ? Input(noArray()) : Input(masks, i),
                              Input(tracked[i])});
        run(call, frames, [&] {
            keypoints.resize(count);
            return keypoints.data();
        });
    }

    void detectAndCompute(InputArray image, InputArray mask, std::vector<KeyPoint>& keypoints,
                          OutputArray descriptors, bool useProvidedKeypoints) override
    {
        CV_TRACE_FUNCTION();
        Call call(GRID_DETECTOR);
        const descriptors::DescriptorOutput output(call.name, descriptors);
        if (!image.empty())
            filters::checkGreyOrColour(call.name, "the image to describe", image, {CV_8U});
        const size_t given = useProvidedKeypoints ? keypoints.size() : 0;
        if (useProvidedKeypoints) {
            descriptors::checkOctaves(call.name, keypoints, settings().levels);
            output.checkCount(static_cast<int>(given));
        }
        const Frame frame{Input(image), useProvidedKeypoints ? Input(noArray()) : Input(mask),
                          Input(noArray())};
        const Cameras cameras = camerasFor({frame});
        const CameraPtr& camera = cameras.ofFrames.front();
        if (camera) {
            call.dispatch(
                frame.image.umat() || descriptors.isUMat(),
                [&] { camera->describeOnDevice(frame, useProvidedKeypoints, output, keypoints); },
                [&] { camera->describeOnCpu(frame, useProvidedKeypoints, output, keypoints); });
        } else {
            output.deliver(Mat::zeros(static_cast<int>(given), descriptorSize(), CV_8UC1));
            keypoints.resize(given);
            for (KeyPoint& keypoint : keypoints)
                keypoint.angle = -1;
            Call::skip("the image is too small to hold a corner");
        }
        remember(camera);
    }

    int descriptorSize() const override { return descriptors::DESCRIPTOR_BYTES; }
    int descriptorType() const override { return CV_8U; }

    void getLevels(OutputArrayOfArrays levels) const override
    {
        CV_TRACE_FUNCTION();
        Call call("GridDetector::getLevels");
        std::unique_lock lock(mutex());
        const CameraPtr camera = last_;
        lock.unlock();
        const auto exclusive = camera ? camera->calls.hold() : std::unique_lock<std::mutex>();
        if (camera && camera->hasLevels()) {
            camera->getLevels(call, levels);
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
        ++revision_;
    }

    static size_t countOf(InputArrayOfArrays array)
    {
        return isImageList(array) ? array.total() : 0;
    }

    /// `lists` gives the caller's list for each frame, and is called once nothing can fail.
    template <typename Lists>
    void run(Call& call, const std::vector<Frame>& frames, const Lists& lists)
    {
        const Cameras taken = camerasFor(frames);
        const std::vector<CameraPtr>& cameras = taken.ofFrames;
        const auto deliver = [&](const auto& fill) {
            std::vector<KeyPoint>* const keypoints = lists();
            for (size_t i = 0; i < frames.size(); ++i) {
                if (cameras[i])
                    fill(i, keypoints[i]);
                else
                    keypoints[i].clear();
            }
            remember(cameras.empty() ? nullptr : cameras.back());
        };
        if (std::all_of(frames.begin(), frames.end(),
                        [](const Frame& frame) { return frame.image.empty(); })) {
            deliver([](size_t, std::vector<KeyPoint>&) {});
            Call::skipEmptyImage();
            return;
        }
        const auto onDevice = [&] {
            runOnDevice(frames, cameras);
            deliver([&](size_t i, auto& keypoints) { cameras[i]->makeKeypoints(keypoints); });
        };
        const auto onCpu = [&] {
            KeyPointLists found(frames.size());
            for (size_t i = 0; i < frames.size(); ++i)
                if (cameras[i])
                    found[i] = cameras[i]->runOnCpu(frames[i]);
            deliver([&](size_t i, auto& keypoints) { keypoints = std::move(found[i]); });
        };
        call.dispatch(std::any_of(frames.begin(), frames.end(),
                                  [](const Frame& frame) { return frame.image.umat() != nullptr; }),
                      onDevice, onCpu);
    }

    Cameras camerasFor(const std::vector<Frame>& frames)
    {
        std::unique_lock lock(mutex());
        const Params params = settings();
        const uint64 revision = revision_;
        lock.unlock();
        return {idle_, params, revision, frames};
    }

    void remember(CameraPtr camera)
    {
        const std::lock_guard lock(mutex());
        last_.swap(camera);
    }

    static void runOnDevice(const std::vector<Frame>& frames, const std::vector<CameraPtr>& cameras)
    {
        const auto forEach = [&](const auto& step) {
            for (size_t i = 0; i < frames.size(); ++i)
                if (cameras[i])
                    step(*cameras[i], frames[i]);
        };
        try {
            device::Batch batch;
            forEach([&](Camera& camera, const Frame& frame) { camera.enqueue(batch, frame); });
            // The downloads come last, since each one interrupts the kernels.
            forEach([&](Camera& camera, const Frame&) { camera.requestResult(batch); });
            batch.wait();
            forEach([&](Camera& camera, const Frame&) { camera.completeResult(batch); });
        } catch (...) {
            forEach([](Camera& camera, const Frame&) { camera.abandonFrame(); });
            throw;
        }
    }

    IdleSpaces<Workspace> idle_;
    uint64 revision_ = 0; ///< Counts the changes of settings.
    CameraPtr last_;      ///< Of the last image.
};

} // namespace

// Not pure, so that a user's own implementation of the class need not have it.
void GridDetector::getLevels(OutputArrayOfArrays) const
{
    CV_Error(Error::StsNotImplemented, "GridDetector: this implementation keeps no levels");
}

Ptr<GridDetector> GridDetector::create()
{
    return create(Params());
}

Ptr<GridDetector> GridDetector::create(const Params& params)
{
    return makePtr<GridDetectorImpl>(params);
}

} // namespace cv::oclfeat
