// SPDX-License-Identifier: Apache-2.0
// The base of a detector that has no descriptors.
#pragma once

#include "call/configured.hpp"

namespace cv::oclfeat::detectors {

template <typename Base, typename Stored>
class Undescribed : public Configured<Base, Stored> {
public:
    using Configured<Base, Stored>::Configured;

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
