// SPDX-License-Identifier: Apache-2.0
// Comparisons for EXPECT_TRUE that say where the first difference is.
#pragma once

#include "../catalogue/variants.hpp"

#include <opencv2/ts.hpp>

#include <cstring>

namespace opencv_test {

using namespace catalogue;
using oclfeat::FeatureTracker;
using oclfeat::GridDetector;
using oclfeat::Track;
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

//! How far apart two results may be that each meet the answer.
double mutualTolerance(const reference::Answer& answer, int depth);

//! The result is as accurate as the contract says.
AssertionResult meets(const reference::Answer& answer, InputArray actual);

//! Every field of an item, with enough digits to tell any two floats apart.
std::string spelled(const KeyPoint& k);
std::string spelled(const Track& t);
std::string spelled(const std::vector<DMatch>& list);
inline std::string spelled(Point2d point)
{
    return text(point);
}

//! The lists agree in order and in every field.
template <typename Item>
AssertionResult sameList(const std::vector<Item>& expected, const std::vector<Item>& actual)
{
    // Equal bytes are quick to see, and spelling is slow.
    const auto agree = [](const Item& a, const Item& b) {
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits are what is compared.
        return std::memcmp(&a, &b, sizeof(Item)) == 0 || spelled(a) == spelled(b);
    };
    const auto [wanted, got] =
        std::mismatch(expected.begin(), expected.end(), actual.begin(), actual.end(), agree);
    if (wanted == expected.end() && got == actual.end())
        return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << actual.size() << " items, expected " << expected.size() << "; item "
           << got - actual.begin() << " is " << (got != actual.end() ? spelled(*got) : "missing")
           << ", expected " << (wanted != expected.end() ? spelled(*wanted) : "none");
}

//! The call throws a cv::Exception whose message holds this text.
AssertionResult isRefused(const std::string& cause, const std::function<void()>& call);

//! Names a parameterised test after its parameter's `name`, without any slashes.
struct NameOfParam {
    template <typename Info>
    std::string operator()(const Info& info) const
    {
        std::string name = info.param.name;
        std::replace(name.begin(), name.end(), '/', '_');
        return name;
    }
};

} // namespace opencv_test
