// SPDX-License-Identifier: Apache-2.0
// The bases of the detector classes.
#pragma once

#include "call/configured.hpp"
#include "detectors/checks.hpp"

namespace cv::oclfeat::detectors {

using KeyPointLists = std::vector<std::vector<KeyPoint>>;

/// Names a list of the wrong length, where Feature2D only asserts.
template <typename Base, typename Stored>
class Detector : public Configured<Base, Stored> {
public:
    using Base::compute;
    using Base::detect;
    using Configured<Base, Stored>::Configured;

    void detect(InputArrayOfArrays images, KeyPointLists& keypoints,
                InputArrayOfArrays masks) override
    {
        if (!masks.empty())
            checkMaskCount(Stored::NAME, masks.total(), images.total());
        Base::detect(images, keypoints, masks);
    }

    void compute(InputArrayOfArrays images, KeyPointLists& keypoints,
                 OutputArrayOfArrays descriptors) override
    {
        OCLFEAT_REQUIRE(Stored::NAME, !descriptors.needed() || keypoints.size() == images.total(),
                        "keypoints has %zu lists; give one for each of the %zu images",
                        keypoints.size(), images.total());
        Base::compute(images, keypoints, descriptors);
    }
};

/// A detector that has no descriptors.
template <typename Base, typename Stored>
class Undescribed : public Detector<Base, Stored> {
public:
    using Detector<Base, Stored>::Detector;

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
