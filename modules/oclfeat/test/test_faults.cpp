// SPDX-License-Identifier: Apache-2.0
// A missing, limited or failing OpenCL runtime, and an unusual process around the library.
#include "test_precomp.hpp"

#include <filesystem>
#include <locale>

namespace opencv_test {
namespace {

namespace fs = std::filesystem;

void expectEveryFunctionOnDevice()
{
    for (const Job& job : allJobs())
        EXPECT_TRUE(job.isRightOnDevice());
}

void expectEveryFunctionFallsBack()
{
    for (const Job& job : allJobs()) {
        EXPECT_TRUE(job.isRightOnCpu());
        expectFallback(job, uploaded(job.source)); // It meets whatever the first call cached.
    }
}

TEST(Oclfeat_Process, NoOpenClLibrary)
{
    const TemporaryFolder folder;
    if (!isInOwnProcess({{"OPENCV_OPENCL_RUNTIME", folder.path + "/libOpenCL.so"}}))
        return;
    ASSERT_FALSE(cv::ocl::haveOpenCL());
    expectEveryFunctionFallsBack();
    EXPECT_EQ(0U, oclfeat::scratchBytes());
    EXPECT_NO_THROW(oclfeat::releaseScratch());
    EXPECT_NO_THROW(oclfeat::getShape("denseSmall"));
}

TEST(Oclfeat_Process, NoDevice)
{
    if (isInOwnProcess({{"OPENCV_OPENCL_DEVICE", "::NoSuchDevice"}}))
        expectEveryFunctionFallsBack();
}

TEST(Oclfeat_Process, KernelsFailToBuild)
{
    if (!isInOwnProcess({{"OPENCV_OPENCL_BUILD_EXTRA_OPTIONS", "-Dvoid=)"},
                         {"OPENCV_OPENCL_CACHE_ENABLE", "0"}}))
        return;
    ASSERT_TRUE(cv::ocl::useOpenCL());
    expectEveryFunctionFallsBack();
}

TEST(Oclfeat_Process, UnwritableOrDamagedProgramCache)
{
    if (inChild()) {
        EXPECT_TRUE(allJobs().back().isRightOnDevice());
        return;
    }
    const TemporaryFolder folder;
    const auto runWithCache = [](const std::string& path) {
        runInChild({{"OPENCV_OPENCL_CACHE_DIR", path}, {"OPENCV_OPENCL_CACHE_ENABLE", "1"}});
    };
    // Not even root can make a folder inside a file.
    std::ofstream(folder.path + "/file") << "in the way";
    runWithCache(folder.path + "/file/cache");

    runWithCache(folder.path);
    for (const bool truncate : {true, false}) {
        int damaged = 0;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder.path)) {
            if (entry.path().extension() != ".bin")
                continue;
            if (truncate)
                fs::resize_file(entry.path(), entry.file_size() / 2);
            else
                std::ofstream(entry.path()) << std::string(5000, 'x');
            ++damaged;
        }
        ASSERT_GT(damaged, 0);
        runWithCache(folder.path);
    }
}

//! Writes 1234.5 as 1.234,5.
struct DecimalComma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
};

// In a child, no program has been built yet.
TEST(Oclfeat_Process, DecimalCommaLocale)
{
    applyTestTag(CV_TEST_TAG_LONG);
    if (!isInOwnProcess())
        return;
    ASSERT_TRUE(cv::ocl::useOpenCL());
    const std::locale previous = std::locale::global(std::locale(std::locale(), new DecimalComma));
    expectEveryFunctionOnDevice();
    std::locale::global(previous);
}

//! Whether the buffer pool is on.
using ProcessExit = TestWithParam<bool>;

TEST_P(ProcessExit, IsCleanWithStaticsAndPendingWork)
{
    if (!isInOwnProcess({{"OPENCV_OPENCL_BUFFERPOOL_LIMIT", GetParam() ? "134217728" : "0"}}))
        return;
    static const UMat image = uploaded(noise(rng, {2000, 1500}, CV_8UC1));
    static UMat response;
    static const Ptr<GridDetector> detector = GridDetector::create();
    KeyPoints keypoints;
    detector->detect(image, keypoints);
    oclfeat::FAST(image, keypoints, 100);
    for (int call = 0; call < 20; ++call) {
        UMat temporary;
        oclfeat::pyrDown(image, temporary);
        oclfeat::cornerMinEigenVal(image, response, 7);
        EXPECT_TRUE(ranOnDevice());
    }
}

INSTANTIATE_TEST_CASE_P(Oclfeat, ProcessExit, testing::Bool());

//! The largest work-group.
using SmallWorkGroups = TestWithParam<int>;

TEST_P(SmallWorkGroups, StillRunOnOpenCl)
{
    applyTestTag(CV_TEST_TAG_LONG);
    const int limit = GetParam();
    // OpenCV only reports the limit; PoCL also enforces it.
    if (!isInOwnProcess({{"OPENCV_OPENCL_DEVICE_MAX_WORK_GROUP_SIZE", text(limit)},
                         {"POCL_MAX_WORK_GROUP_SIZE", text(limit)}}))
        return;
    ASSERT_EQ(limit, static_cast<int>(cv::ocl::Device::getDefault().maxWorkGroupSize()));
    expectEveryFunctionOnDevice();
}

INSTANTIATE_TEST_CASE_P(Oclfeat, SmallWorkGroups, Values(128, 64));

//! Fails each call of one kind one after another, with all that follow if `lasting`.
void expectFallbacks(DriverCall kind, bool lasting, Memory to = Memory::Device)
{
    size_t faults = 0;
    const std::vector<Job> jobs = allJobs();
    for (const Job& job : jobs) {
        ASSERT_TRUE(job.isRightOnDevice());
        const UMat src = uploaded(job.source);
        for (int first = 0, calls = 0; first <= calls; ++first) {
            SCOPED_TRACE(text(job.name, ", call ", first, lasting ? " and all later ones" : ""));
            oclfeat::releaseScratch();
            std::optional<Placed> result;
            {
                const DriverWatch watch(kind, first, lasting ? INT_MAX : first);
                result = job.start(src, to);
                calls = watch.calls();
            }
            faults += first < calls ? 1 : 0;
            EXPECT_TRUE(first < calls ? ranOnCpu() : ranOnDevice());
            EXPECT_TRUE(meets(job.answer, result->pixels()));
            ASSERT_TRUE(job.isRightOnDevice()) << "on the next call";
        }
    }
    EXPECT_GE(faults, jobs.size());
}

using DriverFault = PoolTest;

TEST_P(DriverFault, FailedLaunch)
{
    for (const bool lasting : {false, true})
        expectFallbacks(DriverCall::Launch, lasting);
}

// A fallback after a partial result would filter pixels that are already filtered.
TEST_P(DriverFault, FailedLaunchInPlace)
{
    const Job job(make::convolve(CV_32FC1, -1, Mat::ones(19, 21, CV_32FC1)),
                  Inputs{noise(rng, {90, 60}, CV_32FC1)});
    for (int failing = 0; failing < 3; ++failing) {
        UMat inPlace = uploaded(job.source);
        const DriverWatch watch(DriverCall::Launch, failing, failing);
        job.operation.run(inPlace, noArray(), inPlace);
        EXPECT_TRUE(failing < watch.calls() ? ranOnCpu() : ranOnDevice());
        EXPECT_TRUE(meets(job.answer, inPlace)) << "launch " << failing << " failed";
    }
}

INSTANTIATE_TEST_CASE_P(Oclfeat, DriverFault, testing::Bool());

TEST(Oclfeat_DriverFault, AFailedMarkerDoesNotFilterTwice)
{
    const BufferPoolScope pool(true);
    const Mat image = noise(rng, {90, 60}, CV_8UC1);
    Mat expected;
    cv::Laplacian(image, expected, -1);
    UMat inPlace = uploaded(image);
    const DriverWatch watch(DriverCall::Marker, 0);
    oclfeat::laplacian(inPlace, inPlace, -1);
    EXPECT_TRUE(ranOnDevice());
    EXPECT_EQ(1, watch.calls());
    EXPECT_TRUE(sameBits(expected, inPlace));
}

TEST(Oclfeat_DriverFault, AFailedTransferFallsBack)
{
    expectFallbacks(DriverCall::Transfer, false, Memory::Host);
}

//! Drops each call of one kind one after another, with all that follow if `lasting`, after the same
//! job has left the results of another image in the working space.
int expectNoStaleResult(const char* name, DriverCall kind, bool lasting)
{
    int faults = 0;
    for (const Job& job : allJobs()) {
        const UMat src = uploaded(job.source);
        const UMat other = uploaded(noise(rng, job.source.size(), job.source.type()));
        for (int first = 0, calls = 1; first < calls; ++first) {
            SCOPED_TRACE(text(job.name, ", ", name, " ", first, lasting ? " and all after" : ""));
            job.start(other, Memory::Host);
            const StrictScope strict;
            const DriverWatch watch(kind, first, lasting ? INT_MAX : first);
            const bool hasThrown = isRefused("did not run every command",
                                             [&] { EXPECT_TRUE(job.isRight(src, Memory::Host)); });
            calls = watch.calls();
            EXPECT_EQ(first < calls, hasThrown);
            faults += hasThrown ? 1 : 0;
        }
        EXPECT_TRUE(job.isRightOnDevice());
    }
    return faults;
}

TEST(Oclfeat_DriverFault, WorkThatIsDroppedInSilenceIsNoticed)
{
    for (const bool lasting : {false, true})
        EXPECT_GT(expectNoStaleResult("aborted kernel", DriverCall::SilentLaunch, lasting), 50);
    EXPECT_GT(expectNoStaleResult("kernel stopped midway", DriverCall::ShortLaunch, false), 50);
    // Only the call's last read is checked: a queue that has died drops that one too.
    EXPECT_GT(expectNoStaleResult("lost download", DriverCall::SilentRead, true), 20);
}

TEST(Oclfeat_Process, LongWorkIsLaunchedInPieces)
{
    if (!isInOwnProcess())
        return;
    constexpr unsigned computeUnits = 0x1002;
    disguiseDevice(computeUnits, std::string("\1\0\0\0", 4));
    const cv::ocl::OpenCLExecutionContextScope scope(secondContext());
    const Mat image = scene(rng, {700, 500});
    const Mat later = moved(image, {2, 1});
    const Mat rows = noise(rng, {32, 5000}, CV_8UC1);
    const Points corners = cornersOf(image, 2000);
    const std::pair<Operation, Inputs> calls[] = {
        {make::convolve(CV_8UC1, CV_32F, noise(rng, {41, 41}, CV_8SC1) / 16), {image}},
        {make::flow(0), {image, later, corners}},
        {make::flow(0, normalizedFlow()),
         {image, later, cornersOf(noise(rng, image.size(), CV_8UC1), 6000)}},
        {make::subPixel(0, {15, 15}, {TermCriteria::COUNT, 40, 0}), {image, Mat(), corners}},
        {make::hamming(0, false), {~rows, rows}}};
    for (const auto& [op, inputs] : calls) {
        Frame<Mat> onCpu(op, inputs);
        Frame<UMat> onDevice(op, inputs);
        onCpu.run(op.ours);
        EXPECT_GT(costOf([&, call = op.ours] { onDevice.run(call); }).launches, 2) << op;
        EXPECT_TRUE(ranOnDevice());
        EXPECT_TRUE(sameBits(numbersOf(onCpu.results()), numbersOf(onDevice.results()))) << op;
    }
}

TEST(Oclfeat_DriverFault, AnAbortedKernelFallsBack)
{
    const UMat busy = uploaded(noise(rng, {200, 150}, CV_8UC1));
    const UMat black = uploaded(Mat::zeros(busy.size(), CV_8UC1));
    const int launches = costOf([&] { fastOf(black, 20); }).launches;
    ASSERT_GE(launches, 2);
    for (int failing = 0; failing < launches; ++failing) {
        ASSERT_GT(fastOf(busy, 20).size(), 2000U);
        const DriverWatch watch(DriverCall::SilentLaunch, failing, failing);
        EXPECT_EQ(0U, fastOf(black, 20).size());
        EXPECT_TRUE(ranOnCpu());
    }
}

//! Host memory with a handle that is no cl_mem, as another API's allocator gives.
class ForeignAllocator : public MatAllocator {
public:
    UMatData* allocate(int dims, const int* sizes, int type, void* data, size_t* step,
                       AccessFlag access, UMatUsageFlags usage) const override
    {
        UMatData* const made =
            Mat::getStdAllocator()->allocate(dims, sizes, type, data, step, access, usage);
        made->currAllocator = this;
        made->handle = made->data;
        return made;
    }
    bool allocate(UMatData*, AccessFlag, UMatUsageFlags) const override { return true; }
    void deallocate(UMatData* data) const override { Mat::getStdAllocator()->deallocate(data); }
};

TEST(Oclfeat_DriverFault, AHandleThatIsNoBufferIsNotGivenToTheDriver)
{
    ForeignAllocator allocator;
    for (const Job& job : allJobs()) {
        UMat foreign;
        foreign.allocator = &allocator;
        foreign.create(job.source.size(), job.source.type());
        job.source.copyTo(foreign.getMat(ACCESS_WRITE));
        EXPECT_TRUE(job.isRightOnCpu(foreign));
    }
}

TEST(Oclfeat_DriverFault, FailedAllocation)
{
    const BufferPoolScope pool(false);
    for (const bool lasting : {false, true})
        expectFallbacks(DriverCall::Allocate, lasting);
}

} // namespace
} // namespace opencv_test
