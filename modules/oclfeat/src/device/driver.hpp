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

/// Allocates device memory, filled from `contents` if that is not null.
Memory allocate(size_t bytes, const void* contents = nullptr);

/// Allocates host memory that the device can write at full speed, and returns its host address.
std::shared_ptr<void> allocatePinned(size_t bytes);

/// Returns the cl_context that a cl_mem belongs to.
void* contextOf(void* memory);

/// Whether the current device's driver is Mesa's rusticl.
bool isMesa();

/// Whether the current device has `long` and `ulong`, which embedded ones may lack.
bool hasLongs();

/// Returns the compute capability of the current device, an NVIDIA GPU: 87 for 8.7.
int computeCapability();

/// Owns a cl_event.
using Event = std::shared_ptr<void>;

/// Rows of bytes in a cl_mem or in host memory.
struct Rows {
    void* memory;
    size_t offset; ///< In bytes; always 0 for host memory.
    size_t step;
};

/// These do not block, so host memory must stay valid and unchanged until the transfer ends.
/// A write returns an event for its end only if `wantsEvent`, since making one takes time.
Event enqueueWrite(const void* host, size_t bytes, void* memory, size_t offset, bool wantsEvent);
void enqueueRead(Rows from, Rows host, size_t rowBytes, size_t rows);
void enqueueCopy(Rows from, Rows to, size_t rowBytes, size_t rows);

/// An NDRange, in work-items. The third axis is the plane of a stack.
struct Launch {
    size_t items() const { return global[0] * global[1] * global[2]; }

    std::array<size_t, 3> offset, global, local;
};

/// Like ocl::Kernel::run without its event and callback, which triple the cost of a small launch.
void enqueueKernel(const ocl::Queue& queue, const ocl::Kernel& kernel, const Launch& range);

/// Returns an event that completes when everything now in the queue has.
Event enqueueMarker();

/// Whether the command has completed or failed. Does not throw.
bool hasEnded(const Event& event);

void waitFor(const Event& event);

/// Records commands that are left running, and waits for older ones so that a host that outruns the
/// device cannot pile up unbounded work. The commands may hold buffers that the caller has
/// released, so the limit on the `bytes` that they touch scales with `deviceBytes`.
void limitBacklog(const ocl::Queue& queue, int commands, size_t bytes, uint64 deviceBytes);

/// Makes the driver start the queued commands. Some drivers hold them back until a wait.
void flush();

/// Waits for the queue. Unlike ocl::finish(), it reports a failure.
void finish();

} // namespace cv::oclfeat::device::driver
