// SPDX-License-Identifier: Apache-2.0
// Comparisons for EXPECT_TRUE that say where the first difference is.
#ifndef OPENCV_OCLFEAT_TEST_CHECKS_HPP
#define OPENCV_OCLFEAT_TEST_CHECKS_HPP

#include "../test_precomp.hpp"

#include "images.hpp"
#include "reference.hpp"

namespace opencv_test {

using testing::AssertionResult;

//! The two paths, by the kind of argument that selects each.
constexpr Memory bothPaths[] = {Memory::Host, Memory::Device};
//! Both, or only the CPU's in a run without a device.
std::vector<Memory> pathsAtHand();

//! The last call ran on OpenCL, and gave no fallback reason. A run without a device skips here.
AssertionResult ranOnDevice();
//! The last call ran on the CPU, and gave a reason.
AssertionResult ranOnCpu();
//! The last call ran where arguments in this memory belong.
AssertionResult ranIn(Memory memory);

//! Size, type and every byte agree.
AssertionResult sameBits(const Mat& expected, InputArray actual);

//! Size and channels agree, and no value differs by more than the tolerance. A NaN or an
//! infinity is met only by the same.
AssertionResult within(double tolerance, const Mat& expected, InputArray actual);

//! What the contract allows a result of this depth: the bound, but 1 for an inexact integer.
double toleranceOf(const reference::Answer& answer, int depth);

//! How far apart two results may be that each meet the answer.
double mutualTolerance(const reference::Answer& answer, int depth);

//! The result is as accurate as the contract says.
AssertionResult meets(const reference::Answer& answer, InputArray actual);

//! The lists agree in order and in every field.
AssertionResult sameList(const std::vector<KeyPoint>& expected,
                         const std::vector<KeyPoint>& actual);
AssertionResult sameList(const std::vector<Point2f>& expected, const std::vector<Point2f>& actual);
AssertionResult sameList(const std::vector<Point>& expected, const std::vector<Point>& actual);

//! The call throws a cv::Exception whose message holds this text.
AssertionResult isRefused(const std::string& cause, const std::function<void()>& call);

//! Names a parameterised test after its parameter's `name`.
struct NameOfParam {
    template <typename Info>
    std::string operator()(const Info& info) const
    {
        return info.param.name;
    }
};

} // namespace opencv_test

#endif
