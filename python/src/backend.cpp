// SPDX-License-Identifier: Apache-2.0
// Which path runs, the devices and their memory, and tuning.
#include "device/context.hpp"
#include "module.hpp"
#include "struct.hpp"

#include <opencv2/core/bufferpool.hpp>
#include <opencv2/core/ocl.hpp>
#include <opencv2/oclfeat/tuning.hpp>

#include <algorithm>
#include <cstdlib>

namespace binding {
namespace {

namespace ocl = cv::ocl;

struct Device {
    cv::String name;
    cv::String platform;
    cv::String kind;
    cv::String driver;
    int64 memory;
    bool chosen;
};

cv::String kindOf(const ocl::Device& device)
{
    return (device.type() & ocl::Device::TYPE_GPU) != 0   ? "GPU"
           : (device.type() & ocl::Device::TYPE_CPU) != 0 ? "CPU"
                                                          : "ACCELERATOR";
}

std::vector<Device> devices()
{
    oclfeat::checkDriverNotLost();
    std::vector<ocl::PlatformInfo> platforms;
    if (ocl::haveOpenCL())
        ocl::getPlatfomsInfo(platforms);
    const void* const chosen = ocl::useOpenCL() ? ocl::Device::getDefault().ptr() : nullptr;
    std::vector<Device> found;
    for (const ocl::PlatformInfo& platform : platforms) {
        for (int i = 0; i < platform.deviceNumber(); ++i) {
            ocl::Device device;
            platform.getDevice(device, i);
            found.push_back({device.name(), platform.name(), kindOf(device), device.driverVersion(),
                             static_cast<int64>(device.globalMemSize()), device.ptr() == chosen});
        }
    }
    return found;
}

void finish()
{
    if (!oclfeat::isDriverLost() && oclfeat::device::hasContext())
        ocl::finish();
}

void setUseOpenCL(bool isOn)
{
    if (isOn)
        oclfeat::checkDriverNotLost();
    ocl::setUseOpenCL(isOn);
}

/// OpenCV's pool of buffers that UMats have let go, or null without a device.
cv::BufferPoolController* pool()
{
    return oclfeat::device::isOpenClOn() ? cv::UMat::getStdAllocator()->getBufferPoolController()
                                         : nullptr;
}

void bindPaths(nb::module_& module)
{
    define(module, "lastBackend", &oclfeat::lastBackend,
           "Where this thread's last call ran: BACKEND_OPENCL, BACKEND_CPU, or BACKEND_NONE if it "
           "raised.");
    define(module, "lastFallbackReason", &oclfeat::lastFallbackReason,
           "Why this thread's last call did not run on OpenCL.");
    define(module, "setStrict", &oclfeat::setStrict,
           "Makes a call with a UMat raise instead of falling back to the CPU, on every thread.",
           "strict"_a);
    define(module, "isStrict", &oclfeat::isStrict,
           "Whether a call with a UMat raises instead of falling back.");
    define(
        module, "setOffload", &oclfeat::setOffload,
        "Lets calls that return a list take arrays to a GPU themselves, on every thread.\n\n"
        "Those are the detectors, ORB, Lucas-Kanade, cornerSubPix and the matcher. Their results "
        "stay the same, and a job that is too small to gain stays on the CPU. It starts off, "
        "unless OPENCV_OCLFEAT_OFFLOAD is 1.",
        "on"_a);
    define(module, "isOffloading", &oclfeat::isOffloading, "Whether offloading is on.");
    define(
        module, "scratchBytes", [] { return static_cast<int64>(oclfeat::scratchBytes()); },
        "Bytes of device memory that are held as working space.");
    define(
        module, "pooledBytes",
        [] { return static_cast<int64>(pool() ? pool()->getReservedSize() : 0); },
        "Bytes of device memory that UMats have let go, and that are kept for later results.");
    define(
        module, "releaseScratch",
        [] {
            oclfeat::releaseScratch();
            if (pool())
                pool()->freeAllReservedBuffers();
        },
        "Frees the idle working space and the pool of results.");
    define(
        module, "setNumThreads",
        [](int count) {
            if (!oclfeat::replaceLostThreads())
                cv::setNumThreads(count);
        },
        "How many threads the CPU path uses; negative restores the default.", "nthreads"_a);
    define(
        module, "getNumThreads",
        [] { return oclfeat::replaceLostThreads() ? 1 : cv::getNumThreads(); },
        "How many threads the CPU path uses.");
}

void bindDevices(nb::module_& module)
{
    Struct<Device>(module, "Device", "An OpenCL device, as devices() found it.")
        .withKeywords()
        .field("name", &Device::name, "As its driver gives it.")
        .field("platform", &Device::platform, "The name of its OpenCL platform.")
        .field("kind", &Device::kind, "GPU, CPU or ACCELERATOR.")
        .field("driver", &Device::driver, "The driver's version.")
        .field("memory", &Device::memory, "In bytes.")
        .field("chosen", &Device::chosen, "Whether calls with a UMat run on it.");
    define(module, "devices", &devices,
           "Every OpenCL device. The first GPU is chosen, unless the environment variable "
           "OPENCV_OPENCL_DEVICE names another.");
    define(module, "haveOpenCL", &ocl::haveOpenCL, "Whether there is an OpenCL platform.");
    define(module, "useOpenCL", &oclfeat::device::isOpenClOn,
           "Whether a device is chosen and switched on.");
    define(module, "setUseOpenCL", &setUseOpenCL, "Switches the device on or off.", "flag"_a);
    define(module, "finish", &finish, "Waits until the device has done all that was asked of it.");
    // A driver that is still at work when the process ends can crash it. This wait keeps the GIL,
    // or a daemon thread could keep the queue from ever emptying.
    nb::module_::import_("atexit").attr("register")(nb::cpp_function(&finish));
}

void bindTuning(nb::module_& module)
{
    using oclfeat::Shape;
    Struct<Shape>(module, "Shape",
                  "How a kernel divides an image. It changes the speed and never the result.")
        .withKeywords()
        .field("cols", &Shape::cols, "Tile width: 4, 8 or 16; for TILE_LOOPS up to 128.")
        .field("rows", &Shape::rows, "Tile height, 1 to 32.")
        .field("groupCols", &Shape::groupCols, "Work-group width, a power of two.")
        .field("groupRows", &Shape::groupRows, "Work-group height, a power of two.")
        .field("style", &Shape::style, "TILE_REGISTERS, TILE_LOOPS or TILE_STAGED.");
    define(module, "tunableKernels", &oclfeat::tunableKernels,
           "The names of the kernel families that have a shape.");
    define(module, "candidateShapes", &oclfeat::candidateShapes,
           "The shapes worth trying for a family.", "kernel"_a);
    define(module, "getShape", &oclfeat::getShape, "A family's shape on the chosen device.",
           "kernel"_a);
    define(module, "setShape", &oclfeat::setShape, "Overrides a family's shape, on every thread.",
           "kernel"_a, "shape"_a);
    define(module, "resetShapes", &oclfeat::resetShapes, "Drops every override.");
    define(
        module, "saveShapes", [](const FileName& file) { oclfeat::saveShapes(file.text); },
        "Writes every family's shape to a file for OPENCV_OCLFEAT_TUNING to name.", "filename"_a);
}

} // namespace

void poolResults()
{
    oclfeat::checkDriverNotLost();
    static const bool isUsersChoice = std::getenv("OPENCV_OPENCL_BUFFERPOOL_LIMIT") != nullptr;
    cv::BufferPoolController* const results = pool();
    if (!results || isUsersChoice)
        return;
    // OpenCV keeps no buffer of over an eighth of its limit.
    constexpr size_t most = size_t{1} << 30;
    const size_t limit = std::min(most, ocl::Device::getDefault().globalMemSize() / 8);
    if (results->getMaxReservedSize() != limit)
        results->setMaxReservedSize(limit);
}

void bindBackend(nb::module_& module)
{
    bindPaths(module);
    bindDevices(module);
    bindTuning(module);
}

} // namespace binding
