// SPDX-License-Identifier: Apache-2.0
// The catalogue's operations beside their right answers.
#pragma once

#include "checks.hpp"

namespace opencv_test {

//! An operation with its inputs and its right answer. Lists come as images of numbers.
struct Job {
    Job(const Operation& op, const Inputs& given);
    //! On a random scene, or what the operation makes of it.
    Job(const Operation& op, Size size);

    //! Does not wait for an image result. A list arrives on the host regardless.
    Placed start(InputArray src, Memory to) const;
    //! Runs on this copy of the source and checks the result.
    AssertionResult isRight(InputArray src, Memory to = Memory::Device) const;
    //! These also check which path ran. The source is a new UMat unless one is given.
    AssertionResult isRightBy(Memory path, InputArray src, Memory to = Memory::Device) const;
    auto isRightOnDevice(InputArray src = noArray()) const
    {
        return isRightBy(Memory::Device, src);
    }
    auto isRightOnCpu(InputArray src = noArray()) const { return isRightBy(Memory::Host, src); }

    Operation operation;
    Inputs inputs;
    std::string name;
    Mat source;
    reference::Answer answer;
};

//! The catalogue's entries that are marked with checked().
std::vector<Operation> checkedOperations();

//! Those, and a call of each core variant: every function but FeatureTracker, which has its own
//! rule for the path. No job reads a ROI's parent.
std::vector<Job> allJobs(Size size = {75, 50});

//! Starts each job so many times before it reads any result. Each source is dropped as soon as its
//! call returns, and zeros are offered its memory.
AssertionResult areRightWhenQueued(const std::vector<Job>& jobs, size_t times);

//! A call on this UMat is right by fallback, and throws in strict mode.
void expectFallback(const Job& job, const UMat& src);

//! The device gives the CPU's results so many times, with one object if the operation has one.
void expectRepeats(const Operation& op, const Mat& image, int runs);

//! An image operation's result, on the path that this memory selects, which is checked.
Mat resultOf(const Operation& op, const Mat& image, Memory memory);

//! The operation gives stock OpenCV's bits on both paths.
void expectStockBits(const Operation& op, const Mat& image);

} // namespace opencv_test
