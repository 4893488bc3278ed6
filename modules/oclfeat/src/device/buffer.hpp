// SPDX-License-Identifier: Apache-2.0
// The module's own device memory, which is kept between calls because allocating is slow.
#pragma once

#include "device/driver.hpp"
#include "device/view.hpp"

#include <vector>

namespace cv::oclfeat::device {

/// Uninitialised memory, borrowed from the current context. It may be let go while this thread's
/// queue still uses it: a borrower on another queue waits for that one.
class Scratch {
public:
    enum Place { ON_DEVICE, PINNED_ON_HOST };

    Scratch() = default;
    explicit Scratch(size_t bytes, Place place = ON_DEVICE);

    /// The cl_mem, or for PINNED_ON_HOST the memory itself.
    void* get() const { return memory_.get(); }
    size_t size() const { return bytes_; }
    Buffer buffer() const { return {get(), {}}; }

    /// An aligned image at `offset`, with zeros around it.
    View image(Size size, int type, size_t offset = 0) const;

private:
    std::shared_ptr<void> memory_;
    size_t bytes_ = 0;
};

/// Bytes that Scratch::image takes.
size_t imageBytes(Size size, int type);

/// A read-only buffer of these values. The latest few are kept, so a repeated call uploads nothing.
driver::Memory constantBuffer(const std::vector<float>& values);

/// Waits for the queue without throwing, before host or device memory that it uses is given up.
void abandonQueuedWork() noexcept;

} // namespace cv::oclfeat::device
