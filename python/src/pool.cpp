// SPDX-License-Identifier: Apache-2.0
#include "pool.hpp"

#include "device/context.hpp"

#include <opencv2/core.hpp>
#include <opencv2/core/bufferpool.hpp>
#include <opencv2/core/ocl.hpp>

#include <algorithm>
#include <cstdlib>

namespace binding {
namespace {

/// Null without a device.
cv::BufferPoolController* pool()
{
    return cv::oclfeat::device::isOpenClOn()
               ? cv::UMat::getStdAllocator()->getBufferPoolController()
               : nullptr;
}

} // namespace

void poolResults()
{
    cv::oclfeat::checkDriverNotLost();
    static const bool isUsersChoice = std::getenv("OPENCV_OPENCL_BUFFERPOOL_LIMIT") != nullptr;
    cv::BufferPoolController* const results = pool();
    if (!results || isUsersChoice)
        return;
    // OpenCV keeps no buffer of over an eighth of its limit.
    constexpr size_t most = size_t{1} << 30;
    const size_t limit = std::min(most, cv::ocl::Device::getDefault().globalMemSize() / 8);
    if (results->getMaxReservedSize() != limit)
        results->setMaxReservedSize(limit);
}

size_t pooledBytes()
{
    const cv::BufferPoolController* const results = pool();
    return results ? results->getReservedSize() : 0;
}

void releasePool()
{
    if (cv::BufferPoolController* const results = pool())
        results->freeAllReservedBuffers();
}

} // namespace binding
