// SPDX-License-Identifier: Apache-2.0
// Devices and drivers unlike the one at hand, which a child process disguises as each of them.
#include "support/driver_calls.hpp"
#include "test_precomp.hpp"

#include <atomic>
#include <thread>

namespace opencv_test {
namespace {

using cv::ocl::Device;

// OpenCL's numbers for these queries.
constexpr unsigned singleFpConfig = 0x101B;
constexpr unsigned globalMemSize = 0x101F;
constexpr unsigned vendor = 0x102C;
constexpr unsigned driverVersion = 0x102D;
constexpr unsigned profile = 0x102E;
constexpr unsigned version = 0x102F;
constexpr unsigned computeCapabilityMajor = 0x4000;
constexpr unsigned computeCapabilityMinor = 0x4001;

//! OpenCV's cache would hide a build, and is emptied when a driver's version seems to have changed.
bool isInUncachedProcess()
{
    return isInOwnProcess({{"OPENCV_OPENCL_CACHE_ENABLE", "0"}});
}

void disguiseName(unsigned query, const std::string& name)
{
    disguiseDevice(query, name + '\0');
}

bool isOnPoclCuda()
{
    return Device::getDefault().version().find("CUDA-sm_") != String::npos;
}

void disguiseAsPoclCuda(const std::string& release, int architecture)
{
    disguiseName(version, text("OpenCL 3.0 PoCL HSTR: CUDA-sm_", architecture));
    disguiseName(driverVersion, release);
    twinContext().bind();
}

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

TEST(Oclfeat_Drivers, AnOldPoclForCudaIsDeclined)
{
    if (!isInUncachedProcess())
        return;
    disguiseAsPoclCuda("7.0-RC2", 75);
    expectDeclined("PoCL's CUDA driver is older than 7.1, and passes a launch's offset wrongly");
}

TEST(Oclfeat_Drivers, WithoutFmaBytesGiveTheCpusBits)
{
    if (!isInUncachedProcess())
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

//! The architecture that the current context's programs are built for. It must have none yet.
int builtArchitecture()
{
    UMat half;
    const auto halve = [&] { oclfeat::pyrDown(Mat::ones(8, 8, CV_8UC1), half); };
    const std::string options = programsBuiltBy(halve).at(0).options;
    return std::stoi(options.substr(options.find('=', options.find("CUDA_ARCH")) + 1));
}

using OlderNvidia = TestWithParam<int>;

// Another vendor's device takes the portable instructions, but is given the same kernels.
TEST_P(OlderNvidia, GivesTheSameAnswers)
{
    applyTestTag(CV_TEST_TAG_LONG);
    const int architecture = GetParam();
    requireDevice();
    if (!Device::getDefault().isNVidia() && architecture != 53)
        throw SkipTestException("on this device the architectures do not differ");
    if (!isInOwnProcess({{"OPENCV_OCLFEAT_SHAPES", "nvidia"}, {"OPENCV_OPENCL_CACHE_ENABLE", "0"}}))
        return;
    const int own = builtArchitecture();
    const int posed = own > 0 ? std::min(own, architecture) : architecture;
    disguiseName(vendor, "NVIDIA Corporation");
    disguiseDevice(computeCapabilityMajor, posed / 10);
    disguiseDevice(computeCapabilityMinor, posed % 10);
    if (isOnPoclCuda())
        disguiseAsPoclCuda("7.1", posed);
    else
        twinContext().bind();
    ASSERT_EQ(posed, builtArchitecture());

    const Size size(150, 100);
    std::vector<Operation> operations = checkedOperations();
    operations.push_back(make::fastScore(CV_8UC1, 10));
    operations.push_back(make::flow(40));
    for (const Operation& op : operations) {
        const Job job(op, size);
        for (const BuiltProgram& program :
             programsBuiltBy([&] { EXPECT_TRUE(job.isRightOnDevice()); }))
            EXPECT_EQ(std::string::npos, program.options.find("HAS_PAIRS=1")) << op;
    }
    const TwinTrackers tracker;
    const std::vector<Mat> frames = movingScene(rng, size, 5);
    for (size_t i = 1; i < frames.size(); ++i)
        EXPECT_FALSE(tracker.track(Memory::Device, frames[i - 1], frames[i]).empty());
}

// Maxwell has no dot products, Pascal no sum over a warp, and Ampere no minimum of pairs.
INSTANTIATE_TEST_CASE_P(Oclfeat_Drivers, OlderNvidia, testing::Values(53, 61, 87));

#ifdef HAS_DRIVER_CALLS

std::atomic<int> callsInDriver{0};

//! Shows the arguments of each later call to an observer, on the calling thread.
template <auto& slot>
struct Tap;

template <typename Result, typename... Args, Result (*&slot)(Args...)>
struct Tap<slot> {
    static void install(const std::function<void(Args...)>& observer)
    {
        slot(Args{}...); // OpenCV looks a function up at its first call.
        static const auto real = slot;
        static const auto observe = observer;
        slot = [](Args... args) {
            ++callsInDriver;
            if (std::get<0>(std::tuple(args...)))
                observe(args...);
            const Result result = real(args...);
            --callsInDriver;
            return result;
        };
    }
};

TEST(Oclfeat_Drivers, KernelsGetNoNullBuffer)
{
    if (!isInOwnProcess())
        return;
    ASSERT_TRUE(cv::ocl::useOpenCL());
    Tap<clSetKernelArg_pfn>::install([](void*, uint32_t index, size_t bytes, const void* value) {
        EXPECT_TRUE(bytes != sizeof(void*) || *static_cast<void* const*>(value)) << index;
    });
    for (const Job& job : allJobs())
        EXPECT_TRUE(job.isRightOnDevice());
    const std::vector<Mat> frames = movingScene(rng, {75, 50}, 2);
    const TwinTrackers single;
    const Ptr<FeatureTracker> rig = FeatureTracker::create();
    std::vector<Tracks> tracks;
    for (const Mat& frame : frames) {
        single.track(Memory::Device, frame, frame);
        rig->trackRig(std::vector<UMat>(2, uploaded(frame)), tracks);
        EXPECT_TRUE(ranOnDevice());
    }
}

//! From now on, the calls on which PoCL's CUDA driver aborts fail the test.
void imitatePoclCuda()
{
    disguiseAsPoclCuda("7.1", 53);
    const auto expectAlone = [](auto...) {
        std::this_thread::yield();
        EXPECT_EQ(1, callsInDriver);
    };
    Tap<clBuildProgram_pfn>::install(expectAlone);
    Tap<clFinish_pfn>::install(expectAlone);
    Tap<clEnqueueWriteBuffer_pfn>::install(expectAlone);
    Tap<clEnqueueReadBuffer_pfn>::install(expectAlone);
    Tap<clEnqueueNDRangeKernel_pfn>::install(
        [=](void*, void*, uint32_t axes, Triple, Triple global, Triple local, auto...) {
            expectAlone();
            for (uint32_t axis = 1; axis < axes; ++axis)
                EXPECT_LE(global[axis] / local[axis], 65535U);
        });
    const auto expectInSlices = [](void*, auto, auto, Triple from, Triple to, Triple region,
                                   size_t fromStep, size_t fromSlice, size_t toStep, size_t toSlice,
                                   auto...) {
        EXPECT_LE(from[0] + region[0], fromStep);
        EXPECT_LE(to[0] + region[0], toStep);
        EXPECT_LE((from[1] + region[1]) * fromStep, fromSlice);
        EXPECT_LE((to[1] + region[1]) * toStep, toSlice);
    };
    Tap<clEnqueueReadBufferRect_pfn>::install(expectInSlices);
    Tap<clEnqueueWriteBufferRect_pfn>::install(expectInSlices);
    Tap<clEnqueueCopyBufferRect_pfn>::install(expectInSlices);
}

TEST(Oclfeat_PoclCuda, ThreadsTakeTurns)
{
    if (!isInUncachedProcess())
        return;
    imitatePoclCuda();
    const Job halving(make::pyrDown(CV_8UC1), {75, 50});
    const Job corners(make::fast(CV_8UC1, 5), {75, 50});
    EXPECT_TRUE(halving.isRightOnDevice());
    onThreads(4, [&](int n) {
        for (int round = 0; round < 200; ++round)
            ASSERT_TRUE((n % 2 == 0 ? halving : corners).isRightOnDevice());
    });
}

TEST(Oclfeat_PoclCuda, RowsAtAnyOffsetAreCopied)
{
    requireDevice();
    if (Device::getDefault().isNVidia() && !isOnPoclCuda())
        throw SkipTestException("NVIDIA's own driver refuses a strip whose last step is cut short");
    if (!isInUncachedProcess())
        return;
    imitatePoclCuda();
    const GridParams p = withLevels(3);
    const Ptr<GridDetector> detector = GridDetector::create(p);
    for (int n = 0; hasCase(n, 20); ++n) {
        const Mat image = scene(rng, {rng.uniform(60, 200), rng.uniform(60, 100)});
        KeyPoints keypoints;
        detector->detect(uploaded(image), keypoints);
        std::vector<Mat> onHost;
        std::vector<UMat> onDevice;
        detector->getLevels(onHost);
        detector->getLevels(onDevice);
        EXPECT_TRUE(ranOnDevice());
        const std::vector<Mat> expected = reference::gridLevels(image, p);
        for (size_t level = 0; level < expected.size(); ++level) {
            EXPECT_TRUE(sameBits(expected[level], onHost.at(level)));
            EXPECT_TRUE(sameBits(expected[level], onDevice.at(level)));
        }
        UMat box = UMat(image.size() * 2, CV_8UC1)(Rect({3, 5}, image.size()));
        image.copyTo(box); // The program's own copies are guarded too.
        EXPECT_TRUE(sameBits(image, box.clone()));
    }
}

TEST(Oclfeat_PoclCuda, AVeryTallImageIsLaunchedInPieces)
{
    if (!isInUncachedProcess())
        return;
    imitatePoclCuda();
    const Mat image = noise(rng, {8, 300000}, CV_8UC1);
    for (const Operation& op :
         {make::pyrDown(CV_8UC1), make::fastScore(CV_8UC1, 5), make::sobel(CV_8UC1, CV_16S, 3)}) {
        const ShapeScope shape(op.family, {4, 1, 4, 1, oclfeat::TILE_REGISTERS});
        EXPECT_TRUE(
            sameBits(resultOf(op, image, Memory::Host), resultOf(op, image, Memory::Device)));
    }
}

TEST(Oclfeat_PoclCuda, AViewOfAMatOutlastsAnother)
{
    if (!isInUncachedProcess())
        return;
    imitatePoclCuda();
    Tap<clCreateBuffer_pfn>::install([](void*, uint64_t flags, size_t, void* host, auto...) {
        constexpr uint64_t useHostPtr = 1 << 3;
        EXPECT_FALSE((flags & useHostPtr) != 0 && host);
    });
    const Job job(make::pyrDown(CV_8UC1), {300, 200});
    EXPECT_TRUE(job.isRightOnDevice());
    UMat first = job.source.getUMat(ACCESS_READ);
    EXPECT_TRUE(job.isRightOnDevice(first));
    const UMat second = job.source.getUMat(ACCESS_READ);
    EXPECT_TRUE(job.isRightOnDevice(second));
    first.release();
    EXPECT_TRUE(job.isRightOnDevice(second));
}

#endif

} // namespace
} // namespace opencv_test
