// SPDX-License-Identifier: Apache-2.0
// The OpenCL calls that cv::ocl does not offer, on this thread's current context and queue.
// A failed call throws Declined. Without OpenCL in OpenCV, none of them is reached.
#pragma once

#include <opencv2/core/ocl.hpp>

#include <array>
#include <memory>

namespace cv::oclfeat::device::driver {

/// Owns a cl_mem.
using Memory = std::shared_ptr<void>;

/// Device memory, filled from `contents` if that is given.
Memory allocate(size_t bytes, const void* contents = nullptr);

/// Host memory that the device can write at full speed. The pointer is the memory itself.
std::shared_ptr<void> allocatePinned(size_t bytes);

/// The cl_context that a cl_mem belongs to.
void* contextOf(void* memory);

/// The host memory must stay as it is until the queue has finished.
void enqueueWrite(void* memory, const void* host, size_t bytes);
void enqueueRead(void* memory, size_t offset, void* host, size_t bytes);

/// Copies packed rows to rows that lie `toStep` apart.
void enqueueCopy(void* from, size_t fromOffset, void* to, size_t toOffset, size_t toStep,
                 size_t rowBytes, size_t rows);

/// Owns a cl_event.
using Event = std::shared_ptr<void>;

/// ocl::Kernel::run without its callback and, unless wanted, its event; together they triple the
/// cost of a small launch.
Event enqueueKernel(const ocl::Kernel& kernel, const std::array<size_t, 2>& global,
                    const std::array<size_t, 2>& local, bool wantsEvent);

/// Whether the command has completed or failed. Does not throw.
bool hasEnded(const Event& event);

/// Counts a launch that touches `bytes`. Waits for old launches, never for the recent ones, so
/// that a host that outruns the device cannot pile up commands and buffers without bound.
void limitBacklog(size_t bytes);

/// Waits for the queue. Unlike ocl::finish(), it reports a failure.
void finish();

} // namespace cv::oclfeat::device::driver
