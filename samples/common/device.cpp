// SPDX-License-Identifier: Apache-2.0
#include "common/device.hpp"

#include <opencv2/core/ocl.hpp>
#include <opencv2/oclfeat/backend.hpp>
#include <opencv2/oclfeat/pyramids.hpp>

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
    if (!cv::ocl::haveOpenCL() || !anyOpenCLDevice())
        return;
    const cv::ocl::Context context = cv::ocl::Context::create(":CPU|ACCELERATOR:");
    if (context.ndevices() > 0)
        cv::ocl::OpenCLExecutionContext::create(context, context.device(0)).bind();
}

/// The library's reason, with its advice, if a call does not run on the current device.
std::string whyNotOnDevice()
{
    const bool wasStrict = cv::oclfeat::isStrict();
    cv::oclfeat::setStrict(true); // It throws where it would log.
    std::string reason;
    try {
        cv::UMat image;
        cv::Mat(64, 64, CV_8UC1, cv::Scalar(0)).copyTo(image);
        cv::Mat half; // So the call waits: a driver that is at work can crash a program's exit.
        cv::oclfeat::pyrDown(image, half);
    } catch (const cv::Exception& error) {
        reason = cv::oclfeat::lastFallbackReason();
        if (reason.empty())
            reason = error.err;
    }
    cv::oclfeat::setStrict(wasStrict);
    return reason;
}

} // namespace

bool isGpuChosen()
{
    return cv::ocl::useOpenCL() &&
           (cv::ocl::Device::getDefault().type() & cv::ocl::Device::TYPE_GPU) != 0;
}

void chooseDevice()
{
    std::string whyNone = whyNotOnDevice();
    const char* const requested = std::getenv("OPENCV_OPENCL_DEVICE");
    if (cv::ocl::useOpenCL() && !whyNone.empty()) {
        whyNone = "oclfeat cannot use " + cv::ocl::Device::getDefault().name() + ": " + whyNone;
        cv::ocl::setUseOpenCL(false);
    } else if (!cv::ocl::useOpenCL() && (requested == nullptr || *requested == '\0')) {
        bindAnyDevice();
    }
    if (cv::ocl::useOpenCL()) {
        std::cout << "Device: OpenCL, " << cv::ocl::Device::getDefault().name()
                  << (isGpuChosen() ? " (GPU)" : " (not a GPU)");
    } else if (cv::oclfeat::isStrict()) {
        throw std::runtime_error("OPENCV_OCLFEAT_STRICT forbids the CPU: " + whyNone);
    } else {
        std::cout << "Device: CPU";
    }
    if (!whyNone.empty())
        std::cout << "\nNote: " << whyNone << '.';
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
