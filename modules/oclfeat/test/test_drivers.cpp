// SPDX-License-Identifier: Apache-2.0
// Devices and drivers unlike the one at hand, which a child process disguises as each of them.
#include "test_precomp.hpp"

#include "support/child.hpp"
#include "support/driver.hpp"
#include "support/environment.hpp"
#include "support/jobs.hpp"

namespace opencv_test {
namespace {

using cv::ocl::Device;

// OpenCL's numbers for these queries.
constexpr unsigned singleFpConfig = 0x101B;
constexpr unsigned globalMemSize = 0x101F;
constexpr unsigned profile = 0x102E;

void expectDeclined(const std::string& reason)
{
    RNG rng = seededRng();
    for (const Job& job : allJobs(rng)) {
        EXPECT_TRUE(job.isRight(uploaded(job.source)));
        EXPECT_TRUE(ranOnCpu()) << job.name;
        EXPECT_EQ(reason, oclfeat::lastFallbackReason()) << job.name;
    }
    EXPECT_NO_THROW(oclfeat::getShape("denseSmall"));
    EXPECT_EQ(Size(8, 4), oclfeat::pinnedMat({8, 4}, CV_8UC1).size());
    EXPECT_NO_THROW(oclfeat::releaseScratch());
}

TEST(Oclfeat_Drivers, ADeviceWithoutLongsIsDeclined)
{
    if (!inChild()) {
        requireDevice();
        if (Device::getDefault().isExtensionSupported("cles_khr_int64"))
            throw SkipTestException(
                "this device says that it has them in the embedded profile too");
        runInChild();
        return;
    }
    disguiseDevice(profile, "EMBEDDED_PROFILE");
    expectDeclined("the device has no 64-bit integers");
}

TEST(Oclfeat_Drivers, ADeviceThatRoundsToZeroIsDeclined)
{
    if (!inChild()) {
        runInChild();
        return;
    }
    disguiseDevice(singleFpConfig, Device::FP_ROUND_TO_ZERO);
    expectDeclined("the device rounds floats towards zero, not to the nearest");
}

TEST(Oclfeat_Drivers, WithoutFmaBytesGiveTheCpusBits)
{
    if (!inChild()) {
        runInChild({{"OPENCV_OPENCL_CACHE_ENABLE", "0"}});
        return;
    }
    disguiseDevice(singleFpConfig, Device::FP_ROUND_TO_NEAREST | Device::FP_INF_NAN);
    RNG rng = seededRng();
    const Mat image = scene(rng, {300, 200});
    const std::vector<std::function<void(InputArray, OutputArray)>> calls{
        [](InputArray src, OutputArray dst) { oclfeat::cornerMinEigenVal(src, dst, 3); },
        [](InputArray src, OutputArray dst) { oclfeat::cornerHarris(src, dst, 3, 3, 0.04); },
        [](InputArray src, OutputArray dst) {
            oclfeat::GaussianBlur(src, dst, {7, 7}, 2);
        },
        [](InputArray src, OutputArray dst) { oclfeat::createCLAHE()->apply(src, dst); }};
    for (const auto& call : calls) {
        Mat expected;
        UMat result;
        call(image, expected);
        for (const BuiltProgram& program : programsBuiltBy([&] { call(uploaded(image), result); }))
            EXPECT_NE(std::string::npos, program.options.find("HAS_FMA=0"));
        EXPECT_TRUE(ranOnDevice());
        EXPECT_TRUE(sameBits(expected, result));
    }
}

TEST(Oclfeat_Drivers, WorkThatIsLeftRunningIsFlushed)
{
    RNG rng = seededRng();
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
    if (!inChild()) {
        runInChild({{"OPENCV_OPENCL_BUFFERPOOL_LIMIT", "0"}});
        return;
    }
    disguiseDevice(globalMemSize, uint64_t{32} << 20);
    const UMat src = uploaded(Mat::ones(1024, 1024, CV_8UC1));
    const DriverCost cost = costOf([&] {
        for (int call = 0; call < 20; ++call) {
            UMat half;
            oclfeat::pyrDown(src, half);
        }
    });
    EXPECT_TRUE(ranOnDevice());
    // A stretch ends at 4 MiB, and a call touches 1.25.
    EXPECT_EQ(5, cost.markers);
}

} // namespace
} // namespace opencv_test
