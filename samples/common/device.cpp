// SPDX-License-Identifier: Apache-2.0
#include "common/device.hpp"

#include <opencv2/core/ocl.hpp>
#include <opencv2/oclfeat/backend.hpp>

#include <cstdlib>
#include <iostream>
#include <stdexcept>
#include <vector>

namespace samples {
namespace {

bool anyOpenCLDevice()
{
    std::vector<cv::ocl::PlatformInfo> platforms;
    try {
        cv::ocl::getPlatfomsInfo(platforms);
    } catch (const cv::Exception&) {
        // A driver without its hardware makes the listing fail; another may still have a device.
        return true;
    }
    return !platforms.empty();
}

/// Left to itself, OpenCV takes only a GPU. Mesa refuses its way of asking for all types at once.
void bindAnyDevice()
{
    if (!anyOpenCLDevice())
        return;
    const cv::ocl::Context context = cv::ocl::Context::create(":CPU|ACCELERATOR:");
    if (context.ndevices() > 0)
        cv::ocl::OpenCLExecutionContext::create(context, context.device(0)).bind();
}

/// Returns why there is no device, or nothing if one is bound.
std::string bindDevice()
{
    const char* const variable = std::getenv("OPENCV_OPENCL_DEVICE");
    const std::string requested = variable != nullptr ? variable : "";
    if (requested == "disabled")
        return "OPENCV_OPENCL_DEVICE is 'disabled'";
    if (!cv::ocl::haveOpenCL())
        return "no OpenCL driver, or OpenCV is built without OpenCL";
    if (!cv::ocl::useOpenCL() && requested.empty())
        bindAnyDevice();
    if (cv::ocl::useOpenCL())
        return "";
    return requested.empty() ? "no OpenCL device"
                             : "no device matches OPENCV_OPENCL_DEVICE='" + requested + "'";
}

} // namespace

bool isGpuChosen()
{
    return cv::ocl::useOpenCL() &&
           (cv::ocl::Device::getDefault().type() & cv::ocl::Device::TYPE_GPU) != 0;
}

void chooseDevice()
{
    const std::string whyNone = bindDevice();
    if (whyNone.empty()) {
        std::cout << "Device: OpenCL, " << cv::ocl::Device::getDefault().name()
                  << (isGpuChosen() ? " (GPU)" : " (not a GPU)");
    } else if (cv::oclfeat::isStrict()) {
        throw std::runtime_error("OPENCV_OCLFEAT_STRICT forbids the CPU: " + whyNone);
    } else {
        std::cout << "Device: CPU (" << whyNone << ')';
    }
    std::cout << std::endl;
}

cv::_InputArray Uploader::operator()(const cv::Mat& image)
{
    if (!cv::ocl::useOpenCL())
        return image;
    image.copyTo(onDevice_);
    return onDevice_;
}

std::string lastPath()
{
    if (cv::oclfeat::lastBackend() == cv::oclfeat::BACKEND_OPENCL)
        return "OpenCL";
    return cv::ocl::useOpenCL() ? "CPU (" + cv::oclfeat::lastFallbackReason() + ')' : "CPU";
}

} // namespace samples
