// SPDX-License-Identifier: Apache-2.0
// Many threads, queues and contexts at once, and memory that stays flat.
#include "test_precomp.hpp"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace opencv_test {
namespace {

using cv::ocl::OpenCLExecutionContext;

struct Sharing : Named {
    //! What the nth thread binds, given the main thread's context. Empty leaves it to OpenCV.
    OpenCLExecutionContext (*contextFor)(const OpenCLExecutionContext& main, int n);
};

//! What the threads share, and whether the buffer pool is on.
using EightThreads = TestWithParam<tuple<Sharing, bool>>;

TEST_P(EightThreads, GetRightAnswers)
{
    applyTestTag(CV_TEST_TAG_LONG);
    constexpr int threadCount = 8;
    const bool pooled = get<1>(GetParam());
    const BufferPoolScope pool(pooled);
    const OpenCLExecutionContext main = OpenCLExecutionContext::getCurrent();
    // Each context has a pool of its own.
    const cv::ocl::OpenCLExecutionContextScope inSecond(secondContext());
    const BufferPoolScope secondPool(pooled);
    const cv::ocl::OpenCLExecutionContextScope backInMain(main);

    std::array<std::vector<Job>, threadCount> jobs;
    std::array<OpenCLExecutionContext, threadCount> contexts;
    for (int n = 0; n < threadCount; ++n) {
        jobs[n] = allJobs();
        std::rotate(jobs[n].begin(), jobs[n].begin() + 2 * n, jobs[n].end());
        contexts[n] = get<0>(GetParam()).contextFor(main, n);
    }
    onThreads(threadCount, [&](int n) {
        if (!contexts[n].empty())
            contexts[n].bind();
        for (int round = 0; round < 5 * soakFactor(); ++round)
            ASSERT_TRUE(areRightWhenQueued(jobs[n], 1)) << "thread " << n << ", round " << round;
    });
}

const Sharing sharings[] = {
    {{"unbound"}, [](const OpenCLExecutionContext&, int) { return OpenCLExecutionContext(); }},
    {{"one queue"}, [](const OpenCLExecutionContext& main, int) { return main; }},
    {{"own queues"},
     [](const OpenCLExecutionContext& main, int) { return main.cloneWithNewQueue(); }},
    {{"two contexts"}, [](const OpenCLExecutionContext& main, int n) {
         return (n % 2 == 0 ? main : secondContext()).cloneWithNewQueue();
     }}};

INSTANTIATE_TEST_CASE_P(Oclfeat, EightThreads, Combine(ValuesIn(sharings), testing::Bool()));

TEST(Oclfeat_Threads, OneDetectorMovesBetweenContexts)
{
    const Mat image = scene(rng, {120, 90});
    const Ptr<GridDetector> detector = GridDetector::create();
    KeyPoints expected;
    detector->detect(image, expected);
    const OpenCLExecutionContext main = OpenCLExecutionContext::getCurrent();
    for (const OpenCLExecutionContext& context :
         {main, secondContext(), main.cloneWithNewQueue(), main}) {
        const cv::ocl::OpenCLExecutionContextScope scope(context);
        KeyPoints keypoints;
        detector->detect(uploaded(image), keypoints);
        EXPECT_TRUE(ranOnDevice());
        EXPECT_TRUE(sameList(expected, keypoints));
    }
}

TEST(Oclfeat_Threads, TheCpuGivesOneAnswerOnAnyNumberOfCores)
{
    const int usual = getNumThreads();
    for (const Job& job : allJobs({330, 260})) {
        setNumThreads(1);
        const Mat alone = job.start(job.source, Memory::Host).pixels();
        EXPECT_TRUE(meets(job.answer, alone)) << job.name;
        setNumThreads(7);
        EXPECT_TRUE(sameBits(alone, job.start(job.source, Memory::Host).pixels())) << job.name;
    }
    setNumThreads(usual);
}

//! Bytes of the heap in use, or 0 where the C library does not say.
double heapBytes()
{
#ifdef __GLIBC__
#if __GLIBC_PREREQ(2, 33)
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
#endif
#endif
    return 0;
}

//! Repeats a step, a tenth of the times as a warm-up. Afterwards the device's memory in use has not
//! grown by more than `deviceSlack`, and the host's not by as much as one small block a step.
void expectFlatMemory(int steps, double deviceSlack, const std::function<void(int)>& step)
{
    requireDevice();
    const auto deviceBytes = [] {
        return static_cast<double>(deviceStatistics().getCurrentUsage() + oclfeat::scratchBytes());
    };
    for (int n = 0; n < steps / 10; ++n)
        step(n);
    cv::ocl::finish();
    const double host = heapBytes();
    const double device = deviceBytes();
    for (int n = 0; n < steps && !testing::Test::HasFailure(); ++n)
        step(n);
    cv::ocl::finish();
    EXPECT_LT(heapBytes() - host, std::max(16.0 * steps, 256e3));
    EXPECT_LE(deviceBytes() - device, deviceSlack);
}

using Leak = PoolTest;

TEST_P(Leak, AThousandShortLivedThreads)
{
    applyTestTag(CV_TEST_TAG_LONG);
    const std::vector<Job> jobs = allJobs();
    expectFlatMemory(1000, 1e6, [&](int n) {
        const Job& job = jobs[n % jobs.size()];
        // The thread ends with its work still queued.
        onThreads(1, [&job](int) {
            job.start(uploaded(job.source), Memory::Device);
            EXPECT_TRUE(ranOnDevice()) << job.name;
        });
    });
}

TEST_P(Leak, AHundredThousandCalls)
{
    applyTestTag(CV_TEST_TAG_LONG);
    const std::vector<Job> jobs = allJobs({24, 16});
    const UMat image = uploaded(noise(rng, {32, 16}, CV_8UC1));
    expectFlatMemory(100000, 1e6, [&](int n) {
        if (n % 50 == 0) {
            EXPECT_TRUE(jobs[n / 50 % jobs.size()].isRightOnDevice());
            return;
        }
        UMat half;
        oclfeat::pyrDown(image, half);
    });
}

INSTANTIATE_TEST_CASE_P(Oclfeat, Leak, testing::Bool());

TEST(Oclfeat_Leak, OffloadedCallsOfChangingSizes)
{
    applyTestTag(CV_TEST_TAG_LONG);
    const cv::ocl::OpenCLExecutionContextScope gpu(posingContext(true));
    const OffloadScope offload(true);
    const Mat picture = scene(rng, {400, 300});
    const std::vector<Ptr<Feature2D>> detectors = everyDetector();
    KeyPoints keypoints;
    expectFlatMemory(1200, 1e6, [&](int n) {
        detectors[n % detectors.size()]->detect(picture.rowRange(n % 3 * 16, 300), keypoints);
        ASSERT_TRUE(ranOnDevice());
    });
}

TEST(Oclfeat_Leak, AHundredThousandFrames)
{
    applyTestTag(CV_TEST_TAG_LONG);
    std::vector<UMat> frames;
    for (const Mat& frame : movingScene(rng, {24, 20}, 3))
        frames.push_back(uploaded(frame | (noise(rng, frame.size(), CV_8UC1) > 250)));
    TrackerParams p;
    p.maxTracks = 2;
    p.winSize = {15, 15};
    p.normalize = false;
    p.criteria.maxCount = 2;
    const Ptr<FeatureTracker> tracker = FeatureTracker::create(p);
    Tracks tracks;
    expectFlatMemory(100000, 0, [&](int n) {
        tracker->track(frames[n % frames.size()], tracks);
        ASSERT_TRUE(ranOnDevice());
        ASSERT_FALSE(tracks.empty());
        if (n % 10 == 0)
            tracker->drop({tracks.front().id});
    });
    EXPECT_GT(tracks.front().id, 10000);
}

} // namespace
} // namespace opencv_test
