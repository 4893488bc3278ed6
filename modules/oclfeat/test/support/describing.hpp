// SPDX-License-Identifier: Apache-2.0
// Keypoints with their descriptors, and matches, for comparing.
#ifndef OPENCV_OCLFEAT_TEST_DESCRIBING_HPP
#define OPENCV_OCLFEAT_TEST_DESCRIBING_HPP

#include "detection.hpp"

namespace opencv_test {

using KeyPoints = std::vector<KeyPoint>;
using MatchLists = std::vector<std::vector<DMatch>>;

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

AssertionResult sameMatches(const MatchLists& expected, const MatchLists& actual);

//! The manual's settings for ORB-SLAM3.
GridParams orbSlamPreset();

//! Dots on a lattice, which tie in every score.
Mat dots(Size size, int apart);

} // namespace opencv_test

#endif
