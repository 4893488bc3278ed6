// SPDX-License-Identifier: Apache-2.0
// The detectors' calls beside their definitions.
#pragma once

#include "data.hpp"
#include "environment.hpp"

namespace opencv_test {

//! An input that detectors are known to get wrong, or a frame.
struct DetectorInput : Named {
    Mat (*make)();
};

std::string describe(const GridParams& p);
std::string describe(const FeatureParams& p);

//! CV_8UC1 inputs.
std::vector<DetectorInput> detectorInputs();

KeyPoints fastOf(InputArray image, int fastThreshold, bool suppression = true, int arcLength = 9);
Points featuresOf(InputArray image, const FeatureParams& p, InputArray mask = noArray());
KeyPoints gridOf(InputArray image, const GridParams& p, const Points& tracked = {},
                 InputArray mask = noArray());

//! Checks a detector against its definition on both paths, with the images as random ROIs.
void expectFast(const Mat& image, int fastThreshold, bool suppression, int arcLength = 9);
void expectFeatures(const Mat& image, const FeatureParams& p, const Mat& mask = Mat());
void expectGrid(const Mat& image, const GridParams& p, const Points& tracked = {},
                const Mat& mask = Mat());

inline std::vector<Ptr<Feature2D>> everyDetector()
{
    return {oclfeat::ORB::create(), GridDetector::create(), oclfeat::FastFeatureDetector::create(),
            oclfeat::GFTTDetector::create()};
}

struct Features {
    KeyPoints keypoints;
    Mat descriptors;
};

//! detectAndCompute, with the descriptors asked for in this memory. Host outputs start out dirty.
Features featuresOf(Feature2D& detector, InputArray image, InputArray mask = noArray(),
                    Memory to = Memory::Host);

//! The same for compute.
Features describedBy(Feature2D& detector, InputArray image, KeyPoints keypoints,
                     Memory to = Memory::Host);

AssertionResult sameFeatures(const Features& expected, const Features& actual);

//! Dots on a lattice, which tie in every score.
Mat dots(Size size, int apart);

} // namespace opencv_test
