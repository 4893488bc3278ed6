// SPDX-License-Identifier: Apache-2.0
// Which path runs, how a fallback is reported, and who owns the arguments' memory when.
#include "test_precomp.hpp"

namespace opencv_test {
namespace {

//! A UMat without an OpenCL buffer.
UMat madeWithOpenClOff(const Mat& image)
{
    const OpenClScope off(false);
    return uploaded(image);
}

void halveDoubles()
{
    UMat half;
    oclfeat::pyrDown(uploaded(Mat::ones(8, 8, CV_64FC1)), half);
}

TEST(Oclfeat_Backend, MatsRunOnTheCpuEvenInStrictMode)
{
    const std::vector<Job> jobs = allJobs();
    const StrictScope strict;
    const DriverWatch launches(DriverCall::Launch);
    for (const Job& job : jobs)
        EXPECT_TRUE(job.isRightBy(Memory::Host, job.source, Memory::Host));
    EXPECT_EQ(0, launches.calls());
}

TEST(Oclfeat_Backend, UMatsLaunchKernelsAndPassStrictMode)
{
    const StrictScope strict;
    for (const Job& job : allJobs()) {
        const DriverWatch launches(DriverCall::Launch);
        EXPECT_TRUE(job.isRightOnDevice());
        EXPECT_GT(launches.calls(), 0) << job.name;
    }
}

TEST(Oclfeat_Backend, OpenClSwitchedOff)
{
    requireDevice();
    for (const Job& job : allJobs()) {
        const UMat src = uploaded(job.source);
        cv::ocl::setUseOpenCL(false);
        EXPECT_NO_THROW(expectFallback(job, src));
        EXPECT_EQ("OpenCL is switched off by setUseOpenCL(false)", oclfeat::lastFallbackReason());
        cv::ocl::setUseOpenCL(true);
        EXPECT_TRUE(job.isRightOnDevice());
    }
}

TEST(Oclfeat_Backend, SourceMadeWhileOpenClWasOff)
{
    for (const Job& job : allJobs()) {
        expectFallback(job, madeWithOpenClOff(job.source));
        EXPECT_TRUE(job.isRightOnDevice());
    }
}

TEST(Oclfeat_Backend, SourceWithALiveView)
{
    for (const Job& job : allJobs()) {
        const UMat src = uploaded(job.source);
        {
            const Mat view = src.getMat(ACCESS_READ);
            expectFallback(job, src);
        }
        EXPECT_TRUE(job.isRightOnDevice(src));
    }
}

TEST(Oclfeat_Backend, UnusableDestination)
{
    for (const Variant& variant : coreVariants()) {
        const Trial trial(variant, Layout::whole({50, 30}));
        SCOPED_TRACE(trial);
        const Mat before = noise(rng, trial.dstSize, trial.call.dstType);
        UMat viewed = uploaded(before);
        UMat bufferless = madeWithOpenClOff(before);
        const Mat view = viewed.getMat(ACCESS_RW);
        for (UMat* dst : {&viewed, &bufferless}) {
            const auto run = [&] {
                trial.call.run(uploaded(trial.parent), uploaded(trial.dyParent), *dst);
            };
            {
                const StrictScope strict;
                EXPECT_THROW(run(), cv::Exception);
                EXPECT_TRUE(sameBits(before, *dst));
            }
            run();
            EXPECT_TRUE(ranOnCpu());
            EXPECT_TRUE(meets(trial.answer(), *dst));
        }
        EXPECT_TRUE(meets(trial.answer(), view));
    }
}

TEST(Oclfeat_Backend, StrictModeRefusesWhatTheDeviceDoesNotTake)
{
    const StrictScope strict;
    EXPECT_TRUE(oclfeat::isStrict());
    for (const Variant& variant : cpuOnlyVariants()) {
        const Trial trial(variant, Layout::whole({20, 10}));
        const Mat before = noise(rng, {3, 3}, CV_8UC1);
        UMat dst = uploaded(before);
        EXPECT_THROW(trial.call.run(uploaded(trial.parent), uploaded(trial.dyParent), dst),
                     cv::Exception)
            << trial;
        EXPECT_TRUE(sameBits(before, dst)) << trial;
    }
}

TEST(Oclfeat_Backend, StrictModeFromTheEnvironment)
{
    if (!isInOwnProcess({{"OPENCV_OCLFEAT_STRICT", "1"}}))
        return;
    EXPECT_TRUE(oclfeat::isStrict());
    EXPECT_THROW(halveDoubles(), cv::Exception);
    oclfeat::setStrict(false);
    halveDoubles();
    EXPECT_TRUE(ranOnCpu());
}

TEST(Oclfeat_Backend, AReasonIsLoggedOnce)
{
    for (int repeat = 0; repeat < 3; ++repeat)
        halveDoubles();
    ASSERT_TRUE(ranOnCpu());
    if (inChild())
        return;
    const std::string reason = oclfeat::lastFallbackReason();
    const std::string log = runInChild({{"OPENCV_LOG_LEVEL", "WARNING"}});
    EXPECT_NE(std::string::npos, log.find(reason)) << log;
    EXPECT_EQ(log.find(reason), log.rfind(reason)) << log;
}

TEST(Oclfeat_Backend, EachThreadHasItsOwnLastCall)
{
    UMat half;
    oclfeat::pyrDown(uploaded(Mat::ones(8, 8, CV_8UC1)), half);
    onThreads(1, [](int) {
        EXPECT_EQ(oclfeat::BACKEND_NONE, oclfeat::lastBackend());
        halveDoubles();
        EXPECT_TRUE(ranOnCpu());
    });
    EXPECT_TRUE(ranOnDevice());
}

TEST(Oclfeat_Backend, AUMatOfAnotherContextIsRefused)
{
    for (const Job& job : allJobs()) {
        UMat foreign;
        {
            const cv::ocl::OpenCLExecutionContextScope scope(secondContext());
            foreign = uploaded(job.source);
        }
        EXPECT_THROW(job.start(foreign, Memory::Device), cv::Exception) << job.name;
        EXPECT_TRUE(job.isRightOnDevice());
    }
}

using Lifetime = PoolTest;

TEST_P(Lifetime, AHostSourceMayBeOverwrittenRightAfterTheCall)
{
    const std::vector<Job> jobs = allJobs({320, 160});
    const UMat ballast = uploaded(noise(rng, {1500, 1000}, CV_8UC1));
    UMat unused;
    for (const Job& job : jobs)
        for (const bool viewed : {false, true}) {
            Mat source = job.source.clone();
            // A busy queue makes a late read certain to be too late.
            oclfeat::cornerMinEigenVal(ballast, unused, 7);
            const Placed result = viewed ? job.start(source.getUMat(ACCESS_READ), Memory::Device)
                                         : job.start(source, Memory::Device);
            source.setTo(0);
            EXPECT_TRUE(meets(job.answer, result.pixels())) << job.name << ", viewed " << viewed;
        }
}

TEST_P(Lifetime, TemporariesMayBeReleasedRightAfterTheCall)
{
    EXPECT_TRUE(areRightWhenQueued(allJobs(), 20));
}

TEST_P(Lifetime, ResultsFeedTheNextCallAndOpenCV)
{
    const Mat image = scene(rng, {333, 222});
    const auto chain = [](auto current) {
        for (int step = 0; step < 3; ++step) {
            decltype(current) next;
            oclfeat::pyrDown(current, next);
            cv::flip(next, current, 1);
            oclfeat::laplacian(current, current, -1, 1, 1, 100);
        }
        return downloaded(current);
    };
    const Mat expected = chain(image.clone());
    EXPECT_TRUE(sameBits(expected, chain(uploaded(image))));
    EXPECT_TRUE(ranOnDevice());
}

INSTANTIATE_TEST_CASE_P(Oclfeat, Lifetime, testing::Bool());

TEST(Oclfeat_BuildPyramid, SharesTheSourceAndReusesItsLevels)
{
    const Mat image = noise(rng, {100, 60}, CV_8UC1);
    std::vector<Mat> expected;
    oclfeat::buildPyramid(image, expected, 3);
    EXPECT_EQ(image.data, expected[0].data);

    const UMat src = uploaded(image);
    std::vector<UMat> levels;
    oclfeat::buildPyramid(src, levels, 3);
    EXPECT_EQ(src.u, levels[0].u);
    const uint64_t allocations = deviceAllocationCount();
    oclfeat::buildPyramid(src, levels, 3);
    EXPECT_EQ(allocations, deviceAllocationCount());

    oclfeat::buildPyramid(levels[1], levels, 2);
    EXPECT_TRUE(ranOnDevice());
    ASSERT_EQ(3U, levels.size());
    for (size_t level = 0; level < levels.size(); ++level)
        EXPECT_TRUE(sameBits(expected[level + 1], levels[level])) << "from its own level";
}

} // namespace
} // namespace opencv_test
