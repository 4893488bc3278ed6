// SPDX-License-Identifier: Apache-2.0
#include "device.hpp"

#include "catalogue/images.hpp"

#include <opencv2/core/ocl.hpp>
#include <opencv2/cvconfig.h>

#include <numeric>
#include <stdexcept>

// opencv_core exports this name, but no header that compiles outside its tree declares it.
#if defined(HAVE_OPENCL) && !defined(HAVE_OPENCL_STATIC) && !defined(_WIN32)
#define OCLFEAT_PLAIN_ENQUEUE
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" std::int32_t (*clEnqueueNDRangeKernel_pfn)(void* queue, void* kernel,
                                                      std::uint32_t dimensions,
                                                      const size_t* offset, const size_t* global,
                                                      const size_t* local, std::uint32_t waits,
                                                      const void* waitList, void* event);
#endif

namespace bench {
namespace {

constexpr const char* copySource = R"(
__kernel void copy(__global const uint4* from, __global uint4* to, int first, int count)
{
    const int item = get_global_id(0);
    if (item < count)
        to[first + item] = from[first + item];
})";

/// Kernel::run attaches an event and a callback, which costs more than a small copy does.
bool enqueue(cv::ocl::Kernel& kernel, size_t items, size_t group)
{
    size_t global = (items + group - 1) / group * group;
#ifdef OCLFEAT_PLAIN_ENQUEUE
    return clEnqueueNDRangeKernel_pfn(cv::ocl::Queue::getDefault().ptr(), kernel.ptr(), 1, nullptr,
                                      &global, &group, 0, nullptr, nullptr) == 0;
#else
    return kernel.run(1, &global, &group, true);
#endif
}

void bind(cv::ocl::Kernel& kernel, int index, const cv::UMat& buffer)
{
    void* const handle = buffer.handle(cv::ACCESS_RW);
    kernel.set(index, &handle, sizeof handle);
}

} // namespace

std::string deviceName()
{
    return cv::ocl::useOpenCL() ? cv::ocl::Device::getDefault().name() : "none";
}

std::string describeSoftware()
{
    const std::string driver =
        cv::ocl::useOpenCL() ? "driver " + cv::ocl::Device::getDefault().driverVersion() + ", "
                             : "";
    return "OpenCV " + cv::getVersionString() + ", " + driver +
           std::to_string(cv::getNumThreads()) + " host threads";
}

double copyMicroseconds(size_t bytes, const Method& method)
{
    constexpr int wordsPerItem = 4;
    const int items = static_cast<int>(cv::divUp(bytes, 2 * wordsPerItem * sizeof(int)));
    const size_t slots = method.slotsFor(bytes);
    cv::Mat words(static_cast<int>(slots), items * wordsPerItem, CV_32S);
    std::iota(words.ptr<int>(), words.ptr<int>() + words.total(), 1);
    const cv::UMat from = catalogue::uploaded(words);
    const cv::UMat to = from.clone();

    cv::ocl::Kernel kernel("copy", cv::ocl::ProgramSource(copySource));
    if (kernel.empty())
        throw std::runtime_error("the copy kernel does not build");
    const size_t group = std::min<size_t>(256, kernel.workGroupSize());
    bind(kernel, 0, from);
    bind(kernel, 1, to);
    kernel.set(3, items);
    const auto call = [&](size_t slot) {
        kernel.set(2, static_cast<int>(slot) * items);
        if (!enqueue(kernel, items, group))
            throw std::runtime_error("the copy kernel does not launch");
    };
    const auto wipe = [&] {
        cv::UMat first = to.row(0);
        cv::Mat(1, words.cols, CV_32S, cv::Scalar(0)).copyTo(first);
    };
    const double time = microsecondsPerCall({slots, call, cv::ocl::finish, wipe}, method, streamed);

    if (cv::norm(catalogue::downloaded(to.row(0)), words.row(0), cv::NORM_INF) != 0)
        throw std::runtime_error("the copy differs from its source");
    return time;
}

double launchMicroseconds(const Method& method)
{
    cv::ocl::Kernel kernel("nothing", cv::ocl::ProgramSource("__kernel void nothing() {}"));
    const auto call = [&](size_t) {
        if (kernel.empty() || !enqueue(kernel, 1, 1))
            throw std::runtime_error("the empty kernel does not launch");
    };
    return microsecondsPerCall({1, call, cv::ocl::finish, [] {}}, method, streamed);
}

} // namespace bench
