// SPDX-License-Identifier: Apache-2.0
// Devices and drivers unlike the one at hand, which a child process disguises as each of them.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

using cv::ocl::Device;

// OpenCL's numbers for these queries.
constexpr unsigned singleFpConfig = 0x101B;
constexpr unsigned globalMemSize = 0x101F;
constexpr unsigned profile = 0x102E;

void expectDeclined(const std::string& reason)
{
    for (const Job& job : allJobs()) {
        EXPECT_TRUE(job.isRightOnCpu());
        EXPECT_EQ(reason, oclfeat::lastFallbackReason()) << job.name;
    }
    EXPECT_NO_THROW(oclfeat::getShape("denseSmall"));
    EXPECT_EQ(Size(8, 4), oclfeat::pinnedMat({8, 4}, CV_8UC1).size());
    EXPECT_NO_THROW(oclfeat::releaseScratch());
}

TEST(Oclfeat_Drivers, ADeviceWithoutLongsIsDeclined)
{
    requireDevice();
    if (!inChild() && Device::getDefault().isExtensionSupported("cles_khr_int64"))
        throw SkipTestException("this device says that it has them in the embedded profile too");
    if (!isInOwnProcess())
        return;
    disguiseDevice(profile, "EMBEDDED_PROFILE");
    expectDeclined("the device has no 64-bit integers");
}

TEST(Oclfeat_Drivers, ADeviceThatRoundsToZeroIsDeclined)
{
    if (!isInOwnProcess())
        return;
    disguiseDevice(singleFpConfig, Device::FP_ROUND_TO_ZERO);
    expectDeclined("the device rounds floats towards zero, not to the nearest");
}

TEST(Oclfeat_Drivers, WithoutFmaBytesGiveTheCpusBits)
{
    if (!isInOwnProcess({{"OPENCV_OPENCL_CACHE_ENABLE", "0"}}))
        return;
    disguiseDevice(singleFpConfig, Device::FP_ROUND_TO_NEAREST | Device::FP_INF_NAN);
    const Mat image = scene(rng, {300, 200});
    for (const Operation& op :
         {make::response(CV_8UC1, 3, 3, {false, 0}), make::response(CV_8UC1, 3, 3, {true, 0.04}),
          make::gaussianBlur(CV_8UC1, {7, 7}, 2), make::clahe(40, {8, 8})}) {
        Mat result;
        const auto call = [&] { result = resultOf(op, image, Memory::Device); };
        for (const BuiltProgram& program : programsBuiltBy(call))
            EXPECT_NE(std::string::npos, program.options.find("HAS_FMA=0"));
        EXPECT_TRUE(sameBits(resultOf(op, image, Memory::Host), result)) << op;
    }
}

TEST(Oclfeat_Drivers, WorkThatIsLeftRunningIsFlushed)
{
    const UMat src = uploaded(noise(rng, {100, 60}, CV_8UC1));
    std::vector<UMat> levels;
    oclfeat::buildPyramid(src, levels, 2);
    const DriverCost cost = costOf([&] { oclfeat::buildPyramid(src, levels, 2); });
    EXPECT_TRUE(ranOnDevice());
    EXPECT_GT(cost.launches, 0);
    EXPECT_EQ(Device::getDefault().isNVidia() ? cost.launches : 0, cost.unflushed);
}

TEST(Oclfeat_Drivers, TheBacklogFollowsTheDevicesMemory)
{
    if (!isInOwnProcess({{"OPENCV_OPENCL_BUFFERPOOL_LIMIT", "0"}}))
        return;
    disguiseDevice(globalMemSize, uint64_t{32} << 20);
    const UMat src = uploaded(Mat::ones(1024, 1024, CV_8UC1));
    const DriverCost cost = costOf([&] {
        for (int call = 0; call < 20; ++call) {
            UMat half;
            oclfeat::pyrDown(src, half);
        }
    });
    EXPECT_TRUE(ranOnDevice());
    // A marker is due after every 4 MiB of images, and a call touches 1.25.
    EXPECT_EQ(5, cost.markers);
}

} // namespace
} // namespace opencv_test
