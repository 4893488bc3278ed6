// SPDX-License-Identifier: Apache-2.0
#include "call/point_list.hpp"
#include "detectors/checks.hpp"
#include "detectors/detector.hpp"
#include "detectors/grid/camera.hpp"
#include "detectors/grid/params.hpp"

#include <opencv2/core/utils/trace.hpp>

#include <forward_list>

namespace cv::oclfeat {
namespace {

using detectors::Camera;
using detectors::GRID_DETECTOR;
using detectors::GridLayout;
using detectors::Inputs;
using detectors::KeyPointLists;
using Cameras = std::vector<Camera*>;

/// Settings, with the working spaces that were made for them.
struct Setup {
    GridDetector::Params params;
    Pool<Camera> cameras{};
};

class GridDetectorImpl final : public detectors::Detector<GridDetector, detectors::StoredGrid> {
public:
    using Detector::Detector;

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
        if (!masks.empty())
            detectors::checkMaskCount(call.name, countOf(masks), count);
        std::vector<Inputs> inputs;
        inputs.reserve(count);
        for (int i = 0; i < static_cast<int>(count); ++i)
            inputs.push_back({Input(images, i), masks.empty() ? Input(noArray()) : Input(masks, i),
                              Input(tracked[i])});
        run(call, inputs, [&] {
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
        const Inputs inputs{Input(image), useProvidedKeypoints ? Input(noArray()) : Input(mask),
                            Input(noArray())};
        withCameras({inputs}, [&](const Cameras& cameras) {
            if (Camera* const camera = cameras.front()) {
                call.dispatch(
                    inputs.image.umat() || descriptors.isUMat(),
                    [&] {
                        camera->describeOnDevice(inputs, useProvidedKeypoints, output, keypoints);
                    },
                    [&] {
                        camera->describeOnCpu(inputs, useProvidedKeypoints, output, keypoints);
                    });
                return;
            }
            output.deliver(Mat::zeros(static_cast<int>(given), descriptorSize(), CV_8UC1));
            keypoints.resize(given);
            for (KeyPoint& keypoint : keypoints)
                keypoint.angle = -1;
            Call::skip("the image is too small to hold a corner");
        });
    }

    int descriptorSize() const override { return descriptors::DESCRIPTOR_BYTES; }
    int descriptorType() const override { return CV_8U; }

    void getLevels(OutputArrayOfArrays levels) const override
    {
        CV_TRACE_FUNCTION();
        Call call("GridDetector::getLevels");
        std::unique_lock lock(mutex());
        const std::shared_ptr<Camera> camera = last_;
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
        isSetupOutdated_ = true;
    }

    static size_t countOf(InputArrayOfArrays array)
    {
        return isImageList(array) ? array.total() : 0;
    }

    void run(Call& call, const std::vector<Inputs>& inputs, const Camera::Results& results)
    {
        const auto anyImage = [&](const auto& test) {
            return std::any_of(inputs.begin(), inputs.end(),
                               [&](const Inputs& own) { return test(own.image); });
        };
        withCameras(inputs, [&](const Cameras& cameras) {
            const auto onDevice = [&] { Camera::detectOnDevice(cameras, inputs, results); };
            const auto onCpu = [&] {
                KeyPointLists found(inputs.size());
                for (size_t i = 0; i < inputs.size(); ++i)
                    if (cameras[i])
                        found[i] = cameras[i]->detectOnCpu(inputs[i]);
                std::move(found.begin(), found.end(), results());
            };
            if (anyImage([](const Input& image) { return !image.empty(); })) {
                call.dispatch(anyImage(std::mem_fn(&Input::umat)), onDevice, onCpu);
            } else {
                onCpu();
                Call::skipEmptyImage();
            }
        });
    }

    /// Checks the images and masks, and calls `body` with a leased camera for each, or null for an
    /// image that cannot hold a corner. If `body` succeeds, getLevels reads the last camera.
    template <typename Body>
    void withCameras(const std::vector<Inputs>& inputs, const Body& body)
    {
        constexpr size_t spares = 3; // For callers who alternate sizes.
        const std::shared_ptr<Setup> setup = currentSetup();
        std::forward_list<std::pair<Pool<Camera>::Lease, std::unique_lock<std::mutex>>> leases;
        Cameras cameras(inputs.size());
        for (size_t i = 0; i < inputs.size(); ++i) {
            const Input& image = inputs[i].image;
            if (image.empty())
                continue;
            const Size size = image.size();
            const int depth = image.depth();
            detectors::checkFrame(GRID_DETECTOR, image.array(), {CV_8U, CV_16U});
            detectors::checkThreshold(GRID_DETECTOR, setup->params.threshold, depth);
            detectors::checkMask(GRID_DETECTOR, inputs[i].mask.array(), size);
            auto camera = setup->cameras.lease(
                [&](const Camera& idle) {
                    return idle.layout.size == size && idle.layout.pyramid.type == depth;
                },
                [&] { return std::make_shared<Camera>(GridLayout(setup->params, size, depth)); },
                spares + inputs.size() - 1 - i);
            cameras[i] = camera->layout.levels.empty() ? nullptr : &*camera;
            auto exclusive = camera->calls.hold();
            leases.emplace_front(std::move(camera), std::move(exclusive));
        }
        body(cameras);

        std::shared_ptr<Camera> other; // Frees the previous one outside the lock.
        if (!cameras.empty() && cameras.back())
            other = leases.front().first.share();
        const std::lock_guard lock(mutex());
        last_.swap(other);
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
    std::shared_ptr<Camera> last_; ///< The camera of the last call that succeeded.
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
