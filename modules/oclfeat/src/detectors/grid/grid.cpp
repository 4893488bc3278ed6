// SPDX-License-Identifier: Apache-2.0
#include "call/configured.hpp"
#include "call/dispatch.hpp"
#include "call/point_list.hpp"
#include "detectors/checks.hpp"
#include "detectors/grid/params.hpp"
#include "detectors/grid/rig.hpp"

#include <opencv2/core/utils/trace.hpp>

namespace cv::oclfeat {
namespace {

using detectors::GRID_DETECTOR;
using detectors::Inputs;
using detectors::Rig;
using KeyPointLists = std::vector<std::vector<KeyPoint>>;

/// Settings, with the working spaces that were made for them.
struct Setup {
    GridDetector::Params params;
    Pool<Rig> rigs{3}; ///< Keeps spares for callers that alternate image sizes.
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
        withRig({inputs}, [&](Rig& rig) {
            if (rig.usesLastCamera()) {
                call.dispatch(
                    inputs.image.umat() || descriptors.isUMat(),
                    [&] { rig.describeOnDevice(inputs, useProvidedKeypoints, output, keypoints); },
                    [&] { rig.describeOnCpu(inputs, useProvidedKeypoints, output, keypoints); });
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
        const std::shared_ptr<Rig> rig = last_;
        lock.unlock();
        const auto exclusive = rig ? rig->calls.hold() : std::unique_lock<std::mutex>();
        if (rig && rig->hasLevels()) {
            rig->getLevels(call, levels);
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

    void run(Call& call, const std::vector<Inputs>& inputs, const Rig::Results& results)
    {
        const auto anyImage = [&](const auto& test) {
            return std::any_of(inputs.begin(), inputs.end(),
                               [&](const Inputs& own) { return test(own.image); });
        };
        withRig(inputs, [&](Rig& rig) {
            const auto onCpu = [&] { rig.detectOnCpu(inputs, results); };
            if (anyImage([](const Input& image) { return !image.empty(); })) {
                call.dispatch(
                    anyImage([](const Input& image) { return image.umat() != nullptr; }),
                    [&] { rig.detectOnDevice(inputs, results); }, onCpu);
            } else {
                onCpu();
                Call::skipEmptyImage();
            }
        });
    }

    /// Checks the images and masks, leases working space for them, and runs `body` on it. If that
    /// succeeds, later calls of getLevels read that space.
    template <typename Body>
    void withRig(const std::vector<Inputs>& inputs, const Body& body)
    {
        const std::shared_ptr<Setup> setup = currentSetup();
        for (const Inputs& own : inputs) {
            if (own.image.empty())
                continue;
            detectors::checkFrame(GRID_DETECTOR, own.image.array(), {CV_8U, CV_16U});
            detectors::checkThreshold(GRID_DETECTOR, setup->params.threshold, own.image.depth());
            detectors::checkMask(GRID_DETECTOR, own.mask.array(), own.image.size());
        }
        const auto rig =
            setup->rigs.lease([&](const Rig& idle) { return idle.takes(inputs); },
                              [&] { return std::make_shared<Rig>(setup->params, inputs); });
        const auto exclusive = rig->calls.hold();
        body(*rig);

        std::shared_ptr<Rig> other = rig.share(); // Frees the previous one outside the lock.
        const std::lock_guard lock(mutex());
        last_.swap(other);
    }

    std::shared_ptr<Setup> currentSetup()
    {
        std::shared_ptr<Setup> outdated; // Freed outside the lock.
        const std::lock_guard lock(mutex());
        if (std::exchange(isSetupOutdated_, false))
            outdated = std::exchange(setup_, std::make_shared<Setup>(Setup{settings()}));
        return setup_;
    }

    std::shared_ptr<Setup> setup_;
    bool isSetupOutdated_ = true;
    std::shared_ptr<Rig> last_; ///< The rig of the last call that succeeded.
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
