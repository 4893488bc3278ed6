// SPDX-License-Identifier: Apache-2.0
#include "device/context.hpp"

#include "call/dispatch.hpp"
#include "call/fork.hpp"
#include "device/driver.hpp"
#include "device/pocl_cuda.hpp"

#include <sstream>

namespace cv::oclfeat::device {
namespace {

bool isOlder(const String& version, int major, int minor)
{
    std::istringstream text(version);
    std::pair own(0, 0);
    (text >> own.first).ignore() >> own.second;
    return own < std::pair(major, minor);
}

struct QueriedDevice : DeviceInfo {
    QueriedDevice() : DeviceInfo{}
    {
        const ocl::Device& device = ocl::Device::getDefault();
        if (!device.endianLittle())
            throw Declined("the device is big-endian");
        if (device.deviceVersionMajor() == 1 && device.deviceVersionMinor() < 2)
            throw Declined("the device is older than OpenCL 1.2");
        if (!driver::hasLongs())
            throw Declined("the device has no 64-bit integers");
        if ((device.singleFPConfig() & ocl::Device::FP_ROUND_TO_NEAREST) == 0)
            throw Declined("the device rounds floats towards zero, not to the nearest");
#ifdef __linux__
        needsFlush = !device.isNVidia(); // NVIDIA's starts at once, and a flush costs up to 1 us.
#else
        needsFlush = true;
#endif
        // Zink's name holds that of its Vulkan device, so Zink on lavapipe is both.
        isLlvmpipe = driver::isMesa() && device.name().find("llvmpipe") != String::npos;
        isMesaGpu = driver::isMesa() && device.name().find("llvmpipe") != 0;
        hasFma = (device.singleFPConfig() & ocl::Device::FP_FMA) != 0;
        computeUnits = device.maxComputeUnits();
        globalBytes = device.globalMemSize();
        localBytes = device.localMemSize();
        argumentBytes = device.maxParameterSize();
        cudaArch = poclCudaTarget();
        if (cudaArch > 0) {
            if (isOlder(device.driverVersion(), 7, 1))
                throw Declined(
                    "PoCL's CUDA driver is older than 7.1, and passes a launch's offset wrongly");
            // It states more than CUDA takes, and adds four words of its own.
            argumentBytes = 4096 - 16;
        } else if (device.isNVidia()) {
            cudaArch = driver::computeCapability();
        }
        std::array<size_t, 32> sides{}; // OpenCV asks the driver for this many.
        device.maxWorkItemSizes(sides.data());
        maxGroupSides = {sides[0], sides[1], sides[2]};
    }
};

} // namespace

const DeviceInfo& currentDevice()
{
    return *perContext<QueriedDevice>();
}

bool isOpenClOn()
{
    return !isDriverLost() && ocl::useOpenCL();
}

bool isGpuCurrent()
{
    return isOpenClOn() && (ocl::Device::getDefault().type() & ocl::Device::TYPE_GPU) != 0;
}

const void* currentContext()
{
    return ocl::Context::getDefault().ptr();
}

bool hasContext()
{
    return !ocl::OpenCLExecutionContext::getCurrentRef().empty();
}

} // namespace cv::oclfeat::device
