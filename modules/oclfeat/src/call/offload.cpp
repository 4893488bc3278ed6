// SPDX-License-Identifier: Apache-2.0
#include "call/offload.hpp"

#include <opencv2/core/ocl.hpp>

#include <algorithm>
#include <cmath>

namespace cv::oclfeat {
namespace {

bool gains(const JobSize& job)
{
    constexpr double eachUpload = 10e3;
    constexpr double eachByte = 0.1;
    constexpr double wakingThreads = 100e3;
    const double speedUp = std::pow(std::clamp(getNumThreads(), 1, 16), 0.8);
    const double onOneCore =
        job.rates.eachPixel * static_cast<double>(job.pixels) + job.rates.eachItem * job.items;
    return job.rates.onDevice + eachUpload * job.uploads + eachByte * job.bytes <
           std::min(onOneCore, wakingThreads + onOneCore / speedUp);
}

} // namespace

void JobSize::addUpload(const Input& array)
{
    if (array.empty())
        return;
    bytes += static_cast<double>(array.extent().pixels()) * CV_ELEM_SIZE1(array.type());
    ++uploads;
}

const char* reasonNotToOffload(const JobSize& job)
{
    if (!job.isExact)
        return "a device could round this type of image differently, so it is not offloaded";
    if (!gains(job))
        return "the job is too small to gain from offloading";
    if (isDriverLost())
        return "nothing is offloaded after fork(), since OpenCL was started before it";
    if (!ocl::useOpenCL() || (ocl::Device::getDefault().type() & ocl::Device::TYPE_GPU) == 0)
        return "offloading needs a GPU as OpenCV's current OpenCL device";
    return nullptr;
}

} // namespace cv::oclfeat
