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

/// Whether the current device's driver is Mesa's rusticl.
bool isMesa();

/// Whether the current device has `long` and `ulong`, which embedded ones may lack.
bool hasLongs();

/// Of the current device, which is NVIDIA's: 9 for Hopper.
int nvidiaGeneration();

/// Owns a cl_event.
using Event = std::shared_ptr<void>;

/// Rows of bytes in a cl_mem or in host memory.
struct Rows {
    void* memory;
    size_t offset; ///< 0 in host memory.
    size_t step;
};

/// The host memory of a transfer must stay as it is until that has ended.
Event enqueueWrite(const void* host, size_t bytes, void* memory, size_t offset);
void enqueueRead(Rows from, Rows host, size_t rowBytes, size_t rows);
void enqueueCopy(Rows from, Rows to, size_t rowBytes, size_t rows);

/// Work-items across and down.
struct Launch {
    std::array<size_t, 2> offset, global, local;
};

/// ocl::Kernel::run without its event and callback, which triple the cost of a small launch.
void enqueueKernel(const ocl::Queue& queue, const ocl::Kernel& kernel, const Launch& range);

/// Ends when all that is in the queue has.
Event enqueueMarker();

/// Whether the command has completed or failed. Does not throw.
bool hasEnded(const Event& event);

void waitFor(const Event& event);

/// Counts commands that are left running and the bytes that they touch. Waits for old ones, never
/// for the recent, so that a host that outruns the device cannot pile up work without bound. The
/// commands may hold buffers that the caller has let go, so the bound follows the device's memory.
void limitBacklog(const ocl::Queue& queue, int commands, size_t bytes, uint64 deviceBytes);

/// Makes the driver start what is in the queue. Some keep it back until a wait.
void flush();

/// Waits for the queue. Unlike ocl::finish(), it reports a failure.
void finish();

} // namespace cv::oclfeat::device::driver
