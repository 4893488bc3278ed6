// SPDX-License-Identifier: Apache-2.0
#include "device/context.hpp"

#include "call/dispatch.hpp"
#include "call/fork.hpp"
#include "device/driver.hpp"

namespace cv::oclfeat::device {
namespace {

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
        isLlvmpipe = driver::isMesa() && device.name().find("llvmpipe") == 0;
        isMesaGpu = driver::isMesa() && !isLlvmpipe;
        hasFma = (device.singleFPConfig() & ocl::Device::FP_FMA) != 0;
        cudaArch = device.isNVidia() ? driver::computeCapability() : 0;
        computeUnits = device.maxComputeUnits();
        globalBytes = device.globalMemSize();
        localBytes = device.localMemSize();
        argumentBytes = device.maxParameterSize();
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
