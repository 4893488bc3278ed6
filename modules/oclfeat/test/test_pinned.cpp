// SPDX-License-Identifier: Apache-2.0
// pinnedMat.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

Mat pinnedCopy(const Mat& image)
{
    Mat pinned = oclfeat::pinnedMat(image.size(), image.type());
    const uchar* const memory = pinned.data;
    image.copyTo(pinned);
    EXPECT_EQ(memory, pinned.data);
    return pinned;
}

TEST(Oclfeat_PinnedMat, IsTheDriversMemoryAndCopiesBothWays)
{
    for (const int type : {CV_8UC1, CV_16SC3, CV_32FC1, CV_64FC(5)}) {
        const Mat image = noise(rng, {rng.uniform(1, 200), rng.uniform(1, 100)}, type);
        Mat from;
        EXPECT_EQ(1, costOf([&] { from = pinnedCopy(image); }).allocations);
        Mat to = oclfeat::pinnedMat(image.size(), type);
        const uchar* const memory = to.data;
        EXPECT_TRUE(to.isContinuous());
        uploaded(from).copyTo(to);
        EXPECT_EQ(memory, to.data);
        EXPECT_TRUE(sameBits(image, to));
    }
}

TEST(Oclfeat_PinnedMat, ServesAsAnyMatDoes)
{
    for (const Job& job : allJobs()) {
        Mat source = pinnedCopy(job.source);
        EXPECT_TRUE(job.isRightOnDevice(source.getUMat(ACCESS_READ)));
        // From pinned memory an upload really is asynchronous.
        const Placed result = job.start(source, Memory::Device);
        source.setTo(0);
        EXPECT_TRUE(meets(job.answer, result.pixels())) << job.name;
    }
}

TEST(Oclfeat_PinnedMat, LivesAsLongAsItsLastHeader)
{
    const Mat image = noise(rng, {64, 48}, CV_8UC1);
    Mat whole = pinnedCopy(image);
    const Mat part = whole.rowRange(10, 20);
    whole.create(100, 100, CV_32FC1);
    whole.setTo(1);
    pinnedCopy(Mat::zeros(image.size(), CV_8UC1));
    EXPECT_TRUE(sameBits(image.rowRange(10, 20), part));
}

//! Constructed before OpenCV and the driver start, and so destroyed after they have ended.
Mat survivor;

TEST(Oclfeat_PinnedMat, OutlivesItsThreadItsContextAndMain)
{
    if (!isInOwnProcess())
        return;
    const Mat image = noise(rng, {64, 48}, CV_8UC1);
    survivor = pinnedCopy(image);
    Mat orphan;
    onThreads(1, [&, device = cv::ocl::Device::getDefault()](int) {
        const cv::ocl::Context context = cv::ocl::Context::fromDevice(device);
        cv::ocl::OpenCLExecutionContext::create(context, context.device(0)).bind();
        orphan = pinnedCopy(image);
    });
    EXPECT_TRUE(sameBits(image, uploaded(orphan)));
    orphan.release();
    EXPECT_TRUE(sameBits(image, uploaded(survivor)));
}

TEST(Oclfeat_PinnedMat, IsOrdinaryWithoutADevice)
{
    const StrictScope strict;
    const OpenClScope off(false);
    Mat plain;
    const DriverCost cost = costOf([&] { plain = oclfeat::pinnedMat({30, 20}, CV_16UC1); });
    EXPECT_EQ(0, cost.allocations);
    EXPECT_EQ(Size(30, 20), plain.size());
    EXPECT_EQ(CV_16UC1, plain.type());
}

TEST(Oclfeat_PinnedMat, FallsBackIfTheDriverRefuses)
{
    const DriverWatch refusal(DriverCall::Allocate, 0);
    EXPECT_EQ(Size(30, 20), oclfeat::pinnedMat({30, 20}, CV_8UC1).size());
    EXPECT_EQ(1, refusal.calls());
    const StrictScope strict;
    EXPECT_THROW(oclfeat::pinnedMat({30, 20}, CV_8UC1), cv::Exception);
}

TEST(Oclfeat_PinnedMat, ChecksItsArguments)
{
    EXPECT_TRUE(oclfeat::pinnedMat({0, 5}, CV_8UC1).empty());
    EXPECT_THROW(oclfeat::pinnedMat({-1, 5}, CV_8UC1), cv::Exception);
    EXPECT_THROW(oclfeat::pinnedMat({5, oclfeat::MAX_IMAGE_SIDE + 1}, CV_8UC1), cv::Exception);
    EXPECT_THROW(oclfeat::pinnedMat({5, 5}, -1), cv::Exception);
}

} // namespace
} // namespace opencv_test
