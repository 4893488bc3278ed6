// SPDX-License-Identifier: Apache-2.0
// The bases of the detector classes.
#pragma once

#include "call/configured.hpp"
#include "call/dispatch.hpp"
#include "detectors/checks.hpp"
#include "detectors/requests.hpp"

#include <opencv2/core/utils/trace.hpp>

namespace cv::oclfeat::detectors {

/// A detector with ORB's descriptors, for which one image is a list of one.
template <typename Base, typename Stored>
class Describing : public Configured<Base, Stored> {
public:
    using Base::compute;
    using Base::detect;
    using Configured<Base, Stored>::Configured;

    void detectAndCompute(InputArray image, InputArray mask, std::vector<KeyPoint>& keypoints,
                          OutputArray descriptors, bool useProvidedKeypoints) override
    {
        CV_TRACE_FUNCTION();
        Call call(Stored::NAME);
        if (!image.empty())
            checkImage(call.name, "the image", image);
        run(call, useProvidedKeypoints ? Task::DESCRIBE_GIVEN : Task::DESCRIBE_FOUND,
            {{Input(image),
              useProvidedKeypoints ? Input(noArray()) : Input(mask),
              Input(noArray()),
              {call.name, descriptors},
              keypoints}});
    }

    void detect(InputArrayOfArrays images, KeyPointLists& keypoints,
                InputArrayOfArrays masks) override
    {
        runList(Task::DETECT, {images, masks, noArray()}, keypoints, noArray());
    }

    void compute(InputArrayOfArrays images, KeyPointLists& keypoints,
                 OutputArrayOfArrays descriptors) override
    {
        if (descriptors.needed())
            runList(Task::DESCRIBE_GIVEN, {images, noArray(), noArray()}, keypoints, descriptors);
    }

    int descriptorSize() const override { return descriptors::DESCRIPTOR_BYTES; }
    int descriptorType() const override { return CV_8U; }

protected:
    /// Checks and runs the images of one rig.
    virtual void run(Call& call, Task task, const Requests& requests) = 0;

    void runList(Task task, const ImageList& list, KeyPointLists& keypoints,
                 OutputArrayOfArrays descriptors)
    {
        CV_TRACE_FUNCTION();
        Call call(Stored::NAME);
        const auto lists = lists_.lease([](const KeyPointLists&) { return true; },
                                        [] { return std::make_shared<KeyPointLists>(); });
        runInRigs(call.name, task, list, keypoints, descriptors, *lists,
                  [&](const Requests& requests) { run(call, task, requests); });
    }

private:
    Pool<KeyPointLists> lists_; ///< Kept, since fresh pages would cost more than filling them.
};

/// A detector that has no descriptors.
template <typename Base, typename Stored>
class Undescribed : public Configured<Base, Stored> {
public:
    using Base::detect;
    using Configured<Base, Stored>::Configured;

    /// Names a list of the wrong length, where Feature2D only asserts.
    void detect(InputArrayOfArrays images, KeyPointLists& keypoints,
                InputArrayOfArrays masks) override
    {
        checkLength(Stored::NAME, "masks", masks, checkedLength(Stored::NAME, "images", images));
        Base::detect(images, keypoints, masks);
    }

    using Base::compute;
    void compute(InputArrayOfArrays images, KeyPointLists& keypoints,
                 OutputArrayOfArrays descriptors) override
    {
        if (descriptors.needed())
            checkListCount(Stored::NAME, "keypoints", keypoints.size(), images.total());
        Base::compute(images, keypoints, descriptors);
    }

    /// Feature2D's compute calls this too.
    void detectAndCompute(InputArray /*image*/, InputArray /*mask*/,
                          std::vector<KeyPoint>& /*keypoints*/, OutputArray /*descriptors*/,
                          bool /*useProvidedKeypoints*/) override
    {
        CV_Error(Error::StsNotImplemented,
                 String(Stored::NAME) +
                     " has no descriptors, and so no compute or detectAndCompute; call its detect, "
                     "and give the keypoints to ORB's compute");
    }
};

} // namespace cv::oclfeat::detectors
