// SPDX-License-Identifier: Apache-2.0
#include "call/dispatch.hpp"
#include "call/point_list.hpp"
#include "detectors/checks.hpp"
#include "detectors/grid/grid_device.hpp"
#include "detectors/grid/params.hpp"

#include <opencv2/core/utils/trace.hpp>

#include <list>
#include <optional>

namespace cv::oclfeat {
namespace {

using detectors::GRID_DETECTOR;
using KeyPointLists = std::vector<std::vector<KeyPoint>>;

/// What is kept from one frame of a size and type to the next.
struct Camera {
    detectors::GridLayout layout;
    std::optional<detectors::DeviceGrid> device;
};

struct Frame {
    Input image;
    Input mask;
    std::vector<Point2f> tracks;
    Camera* camera = nullptr; ///< Null if the image cannot hold a corner.
};

class GridDetectorImpl final : public GridDetector {
public:
    explicit GridDetectorImpl(const Params& params) : params_(params)
    {
        detectors::checkParams(params);
    }

    Params getParams() const override { return params_; }

    void setParams(const Params& params) override
    {
        detectors::checkParams(params);
        params_ = params;
        cameras_.clear();
    }

    String getDefaultName() const override { return "oclfeat_GridDetector"; }
    bool empty() const override { return false; }
    using Feature2D::read;
    using Feature2D::write;
    void read(const FileNode& node) override { setParams(detectors::readParams(node, params_)); }

    void write(FileStorage& storage) const override
    {
        writeFormat(storage);
        storage << "name" << getDefaultName();
        detectors::writeParams(storage, params_);
    }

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
        std::vector<Frame> frames;
        frames.push_back({Input(image), Input(mask), pointsOf<float>(points)});
        keypoints = std::move(run(call, frames).front());
    }

    void replenish(InputArrayOfArrays images, const std::vector<std::vector<Point2f>>& tracked,
                   KeyPointLists& keypoints, InputArrayOfArrays masks) override
    {
        CV_TRACE_FUNCTION();
        Call call(GRID_DETECTOR);
        const size_t count = countOf(images);
        OCLFEAT_REQUIRE(call.name, isImageVector(images) || images.empty(),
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
            frames.push_back(
                {Input(images, i), masks.empty() ? Input(noArray()) : Input(masks, i), tracked[i]});
        keypoints = run(call, frames);
    }

private:
    static bool isImageVector(InputArrayOfArrays array)
    {
        return array.isMatVector() || array.isUMatVector() ||
               array.kind() == _InputArray::STD_ARRAY_MAT;
    }

    static size_t countOf(InputArrayOfArrays array)
    {
        return isImageVector(array) ? array.total() : 0;
    }

    KeyPointLists run(Call& call, std::vector<Frame>& frames)
    {
        KeyPointLists keypoints(frames.size());
        if (std::all_of(frames.begin(), frames.end(),
                        [](const Frame& frame) { return frame.image.empty(); })) {
            Call::skipEmptyImage();
            return keypoints;
        }
        assignCameras(frames);
        const auto chooseAll = [&](const auto& keysOf) {
            for (size_t i = 0; i < frames.size(); ++i)
                if (const Frame& frame = frames[i]; frame.camera)
                    keypoints[i] = frame.camera->layout.choose(keysOf(frame), frame.tracks);
        };
        const auto onDevice = [&] {
            runOnDevice(frames);
            chooseAll([](const Frame& frame) { return frame.camera->device->keys(); });
        };
        const auto onCpu = [&] {
            chooseAll([](const Frame& frame) {
                return gridCandidatesOnCpu(frame.camera->layout, frame.image.host(),
                                           frame.mask.host(), frame.tracks);
            });
        };
        call.dispatch(std::any_of(frames.begin(), frames.end(),
                                  [](const Frame& frame) { return frame.image.umat() != nullptr; }),
                      onDevice, onCpu);
        return keypoints;
    }

    /// Gives each frame a camera of its own, and keeps a few more for callers who alternate sizes.
    void assignCameras(std::vector<Frame>& frames)
    {
        constexpr size_t spareCameras = 3;
        auto unused = cameras_.begin();
        for (Frame& frame : frames) {
            if (frame.image.empty())
                continue;
            const Size size = frame.image.size();
            detectors::checkFast(GRID_DETECTOR, frame.image.array(), params_.threshold,
                                 params_.arcLength);
            detectors::checkMask(GRID_DETECTOR, frame.mask.array(), size);
            auto camera = std::find_if(unused, cameras_.end(), [&](const Camera& other) {
                return other.layout.size == size && other.layout.type == frame.image.type();
            });
            if (camera == cameras_.end())
                camera = cameras_.insert(camera, {{params_, size, frame.image.type()}, {}});
            if (camera == unused)
                ++unused;
            else
                cameras_.splice(unused, cameras_, camera);
            frame.tracks = camera->layout.usableTracks(std::move(frame.tracks));
            frame.camera = camera->layout.levels.empty() ? nullptr : &*camera;
        }
        while (cameras_.size() > frames.size() + spareCameras)
            cameras_.pop_back();
    }

    static void runOnDevice(std::vector<Frame>& frames)
    {
        try {
            for (const Frame& frame : frames) {
                if (!frame.camera)
                    continue;
                auto& [layout, device] = *frame.camera;
                if (!device || !device->isCurrent())
                    device.emplace(layout);
                device->enqueue(layout, frame.image, frame.mask, frame.tracks);
            }
            for (const Frame& frame : frames) // Last, since each one interrupts the kernels.
                if (frame.camera)
                    frame.camera->device->requestKeys();
            device::driver::finish();
        } catch (...) {
            device::abandonQueuedWork();
            for (const Frame& frame : frames)
                if (frame.camera)
                    frame.camera->device.reset();
            throw;
        }
    }

    Params params_;
    std::list<Camera> cameras_; ///< The most recently used first.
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
