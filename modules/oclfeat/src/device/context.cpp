// SPDX-License-Identifier: Apache-2.0
#include "device/context.hpp"

#include "call/dispatch.hpp"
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
        isCpu = (device.type() & ocl::Device::TYPE_CPU) != 0;
        isNvidia = device.isNVidia();
        hasFma = (device.singleFPConfig() & ocl::Device::FP_FMA) != 0;
        hasPairs = isNvidia && driver::nvidiaGeneration() >= 9;
        computeUnits = device.maxComputeUnits();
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

bool isGpuCurrent()
{
    return ocl::useOpenCL() && (ocl::Device::getDefault().type() & ocl::Device::TYPE_GPU) != 0;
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
