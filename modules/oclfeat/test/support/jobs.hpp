// SPDX-License-Identifier: Apache-2.0
// One ready-made call of every public function, for the rules that hold for all of them.
#ifndef OPENCV_OCLFEAT_TEST_JOBS_HPP
#define OPENCV_OCLFEAT_TEST_JOBS_HPP

#include "checks.hpp"

#include <array>
#include <functional>

namespace opencv_test {

//! A call with its right answer. Lists come as images of numbers, and no job reads a ROI's parent.
struct Job {
    std::string name;
    Mat source;
    reference::Answer answer;
    //! Does not wait for an image result. A list of keypoints arrives on the host regardless.
    std::function<Placed(InputArray src, Memory to)> start;

    //! Runs on this copy of the source and checks the result.
    AssertionResult isRight(InputArray src, Memory to = Memory::Device) const;
    //! Runs on a new UMat, and checks the result and that OpenCL ran.
    AssertionResult isRightOnDevice() const;
};

//! buildPyramid, and the functions that give a list.
constexpr int listJobCount = 14;
std::array<Job, listJobCount> listJobs(RNG& rng, Size size);

//! equalizeHist and CLAHE.
std::array<Job, 2> equalizingJobs(RNG& rng, Size size);

//! Every function but FeatureTracker, which has its own rule for the path.
std::vector<Job> allJobs(RNG& rng, Size size = {75, 50});

} // namespace opencv_test

#endif
