// SPDX-License-Identifier: Apache-2.0
#include "device/list.hpp"

#include <algorithm>

namespace cv::oclfeat::device {
namespace {

/// Pinned memory is scarce; longer lists go through ordinary memory.
constexpr int MAX_STAGED = 1 << 19;

size_t bytesOf(size_t entries)
{
    return entries * sizeof(DeviceList::Entry);
}

} // namespace

DeviceList::DeviceList(int capacity)
    : capacity_(capacity), device_(bytesOf(1) + bytesOf(capacity)),
      staging_(bytesOf(1) + bytesOf(std::min(capacity, MAX_STAGED)), Scratch::PINNED_ON_HOST)
{
}

void DeviceList::request(int expected)
{
    requested_ = std::min({expected, capacity_, MAX_STAGED});
    driver::enqueueRead(device_.get(), 0, staging_.get(), bytesOf(1) + bytesOf(requested_));
}

const DeviceList::Entry* DeviceList::entries()
{
    CV_Assert(count() <= capacity_);
    if (count() <= requested_)
        return &header() + 1;
    overflow_.resize(count());
    driver::enqueueRead(device_.get(), bytesOf(1), overflow_.data(), bytesOf(count()));
    driver::finish();
    return overflow_.data();
}

void DeviceList::copyTo(const View& target) const
{
    CV_Assert(count() <= capacity_);
    driver::enqueueCopy(device_.get(), bytesOf(1), target.buffer.handle, target.layout.offset,
                        target.layout.step, bytesOf(1), count());
    driver::finish();
}

} // namespace cv::oclfeat::device
