// SPDX-License-Identifier: Apache-2.0
#include "../test_precomp.hpp"

#include <opencv2/core/bufferpool.hpp>

#include <cstdlib>
#include <filesystem>
#include <future>

namespace opencv_test {
namespace {

bool hasNoDevice = false;
std::string runningTest; //!< Without its parameter.
std::map<std::string, int> caseCounts;

class Seeder : public testing::EmptyTestEventListener {
    void OnTestStart(const testing::TestInfo& test) override
    {
        const std::string name = test.name();
        rng = rngFor(test.test_case_name() + name, cvtest::param_seed);
        runningTest = text(test.test_case_name(), ".", name.substr(0, name.find('/')));
    }
};

class DeviceEnvironment : public testing::Environment {
public:
    void SetUp() override
    {
        hasNoDevice = !cv::ocl::useOpenCL() || !cv::ocl::Device::getDefault().available();
        if (hasNoDevice) {
            std::cout << "There is no OpenCL device, so only the CPU is tested. For a CPU device, "
                         "such as PoCL's, set OPENCV_OPENCL_DEVICE=:CPU:\n";
            ASSERT_EQ("", environmentValue("OCLFEAT_TEST_REQUIRE_DEVICE"));
            return;
        }
        const cv::ocl::Device& device = cv::ocl::Device::getDefault();
        std::cout << "OpenCL device: " << device.name() << " (" << device.version() << ")\n";
        // Tests upload on several threads, which PoCL's CUDA driver takes only after a first call.
        oclfeat::pinnedMat({1, 1}, CV_8UC1);
    }

    void TearDown() override
    {
        if (environmentValue("OCLFEAT_TEST_SOAK").empty())
            return;
        for (const auto& [test, count] : caseCounts)
            std::cout << "[ SOAK     ] " << test << ": " << count << " cases\n";
    }
};

BufferPoolController& bufferPool()
{
    return *cv::ocl::getOpenCLAllocator()->getBufferPoolController();
}

} // namespace

void beginRun(const char* path)
{
    programPath = path;
    testing::UnitTest::GetInstance()->listeners().Append(new Seeder);
    if (!inChild())
        testing::AddGlobalTestEnvironment(new DeviceEnvironment);
}

bool isWithoutDevice()
{
    return hasNoDevice;
}

void requireDevice()
{
    if (hasNoDevice)
        throw SkipTestException("there is no OpenCL device");
}

TemporaryFolder::TemporaryFolder()
{
    std::filesystem::create_directory(path);
}

TemporaryFolder::~TemporaryFolder()
{
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
}

std::string environmentValue(const char* name)
{
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

int soakFactor()
{
    const std::string value = environmentValue("OCLFEAT_TEST_SOAK");
    return value.empty() ? 1 : std::max(1, std::stoi(value));
}

bool hasCase(int n, int cases)
{
    if (n >= cases * soakFactor() || testing::Test::HasFailure())
        return false;
    ++caseCounts[runningTest];
    return true;
}

RNG rngFor(const std::string& name, uint64_t seed)
{
    for (const char letter : name)
        seed = seed * 1099511628211ULL + static_cast<unsigned char>(letter);
    return {seed};
}

uint64_t deviceAllocationCount()
{
    requireDevice();
    return deviceStatistics().getNumberOfAllocations();
}

BufferPoolScope::BufferPoolScope(bool enabled)
{
    if (hasNoDevice)
        return;
    previousLimit = bufferPool().getMaxReservedSize();
    cv::ocl::finish();
    bufferPool().setMaxReservedSize(enabled ? size_t{1} << 27 : 0);
}

BufferPoolScope::~BufferPoolScope()
{
    if (hasNoDevice)
        return;
    cv::ocl::finish();
    bufferPool().setMaxReservedSize(previousLimit);
}

ShapeScope::ShapeScope(oclfeat::TileStyle style)
{
    for (const String& family : oclfeat::tunableKernels()) {
        for (const oclfeat::Shape& shape : oclfeat::candidateShapes(family))
            if (shape.style == style && oclfeat::getShape(family).style != style)
                oclfeat::setShape(family, shape);
        EXPECT_EQ(style, oclfeat::getShape(family).style) << family;
    }
}

ShapeScope::ShapeScope(const std::string& family, const oclfeat::Shape& shape)
{
    oclfeat::setShape(family, shape);
}

ShapeScope::~ShapeScope()
{
    oclfeat::resetShapes();
}

void onThreads(int count, const std::function<void(int)>& work)
{
    std::vector<std::future<void>> threads(count);
    for (int n = 0; n < count; ++n)
        threads[n] = std::async(std::launch::async, work, n);
    for (std::future<void>& thread : threads)
        thread.get();
}

cv::ocl::OpenCLExecutionContext secondContext()
{
    requireDevice();
    const cv::ocl::Device& device = cv::ocl::Device::getDefault();
    // OpenCV keeps one such context for a device, and this reference keeps its programs.
    static const auto* const context = new cv::ocl::Context(cv::ocl::Context::fromDevice(device));
    return cv::ocl::OpenCLExecutionContext::create(*context, context->device(0));
}

cv::ocl::OpenCLExecutionContext twinContext()
{
    const auto twin = cv::ocl::Context::fromHandle(cv::ocl::Context::getDefault().ptr());
    return cv::ocl::OpenCLExecutionContext::create(twin, twin.device(0));
}

oclfeat::TileStyle otherTileStyle()
{
    const bool loops = oclfeat::getShape("denseSmall").style == oclfeat::TILE_LOOPS;
    return loops ? oclfeat::TILE_REGISTERS : oclfeat::TILE_LOOPS;
}

} // namespace opencv_test
