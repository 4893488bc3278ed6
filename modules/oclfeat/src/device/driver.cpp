// SPDX-License-Identifier: Apache-2.0
#include "device/driver.hpp"

#include "call/dispatch.hpp"

#include <opencv2/cvconfig.h>

#ifdef HAVE_OPENCL
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
// OpenCV's own pointers into the ICD loader, which it opens at run time.
#include <opencv2/core/opencl/runtime/opencl_core.hpp>
#endif

#include <utility>

namespace cv::oclfeat::device::driver {

#ifdef HAVE_OPENCL

namespace {

void check(cl_int status, const char* action)
{
    if (status != CL_SUCCESS)
        throw Declined(
            format("OpenCL could not %s: %s", action, ocl::getOpenCLErrorString(status)));
}

cl_command_queue handleOf(const ocl::Queue& queue)
{
    return static_cast<cl_command_queue>(queue.ptr());
}

cl_command_queue currentQueue()
{
    return handleOf(ocl::Queue::getDefault());
}

cl_mem asBuffer(void* memory)
{
    return static_cast<cl_mem>(memory);
}

Memory createBuffer(cl_mem_flags flags, size_t bytes, const void* contents)
{
    cl_int status = CL_SUCCESS;
    cl_mem buffer = clCreateBuffer(static_cast<cl_context>(ocl::Context::getDefault().ptr()), flags,
                                   bytes, const_cast<void*>(contents), &status);
    check(status, "allocate memory");
    return {buffer, clReleaseMemObject};
}

thread_local bool backlogIsDestroyed = false;

/// This thread's unfinished launches.
class Backlog {
public:
    Backlog() = default;
    Backlog(const Backlog&) = delete;
    Backlog& operator=(const Backlog&) = delete;

    // A driver that is still compiling or running while static objects are destroyed crashes.
    // This runs before they are. Windows has stopped the driver's threads by then.
    ~Backlog()
    {
        backlogIsDestroyed = true;
#ifndef _WIN32
        if (queue_.ptr())
            clFinish(handleOf(queue_));
        if (marker_)
            clReleaseEvent(marker_);
#endif
    }

    void add(size_t bytes)
    {
        constexpr int batchLaunches = 512;
        constexpr uint64 batchBytes = uint64{4} << 30;
        const ocl::Queue& current = ocl::Queue::getDefault();
        if (current.ptr() != queue_.ptr())
            queue_ = current;
        bytes_ += bytes;
        if (++launches_ < batchLaunches && bytes_ < batchBytes)
            return;
        launches_ = 0;
        bytes_ = 0;
        cl_event marker = nullptr;
        check(clEnqueueMarkerWithWaitList(handleOf(queue_), 0, nullptr, &marker), "mark the queue");
        cl_event previous = std::exchange(marker_, marker);
        if (previous) {
            clWaitForEvents(1, &previous);
            clReleaseEvent(previous);
        }
    }

private:
    ocl::Queue queue_;
    cl_event marker_ = nullptr; ///< The end of the previous batch.
    int launches_ = 0;
    uint64 bytes_ = 0;
};

} // namespace

Memory allocate(size_t bytes, const void* contents)
{
    return createBuffer(CL_MEM_READ_WRITE | (contents ? CL_MEM_COPY_HOST_PTR : 0), bytes, contents);
}

std::shared_ptr<void> allocatePinned(size_t bytes)
{
    const Memory memory = createBuffer(CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, nullptr);
    const ocl::Queue queue = ocl::Queue::getDefault();
    cl_int status = CL_SUCCESS;
    void* const mapped =
        clEnqueueMapBuffer(handleOf(queue), asBuffer(memory.get()), CL_TRUE,
                           CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, nullptr, nullptr, &status);
    check(status, "allocate pinned memory");
    return {mapped, [memory, queue](void* host) {
                clEnqueueUnmapMemObject(handleOf(queue), asBuffer(memory.get()), host, 0, nullptr,
                                        nullptr);
                clFinish(handleOf(queue));
            }};
}

void* contextOf(void* memory)
{
    void* context = nullptr;
    check(clGetMemObjectInfo(asBuffer(memory), CL_MEM_CONTEXT, sizeof context, &context, nullptr),
          "inspect a buffer");
    return context;
}

void enqueueWrite(void* memory, const void* host, size_t bytes)
{
    check(clEnqueueWriteBuffer(currentQueue(), asBuffer(memory), CL_FALSE, 0, bytes, host, 0,
                               nullptr, nullptr),
          "upload");
}

void enqueueRead(void* memory, size_t offset, void* host, size_t bytes)
{
    check(clEnqueueReadBuffer(currentQueue(), asBuffer(memory), CL_FALSE, offset, bytes, host, 0,
                              nullptr, nullptr),
          "download");
}

void enqueueCopy(void* from, size_t fromOffset, void* to, size_t toOffset, size_t toStep,
                 size_t rowBytes, size_t rows)
{
    const std::array<size_t, 3> source{fromOffset, 0, 0};
    const std::array<size_t, 3> target{toOffset % toStep, toOffset / toStep, 0};
    const std::array<size_t, 3> region{rowBytes, rows, 1};
    check(toStep == rowBytes
              ? clEnqueueCopyBuffer(currentQueue(), asBuffer(from), asBuffer(to), fromOffset,
                                    toOffset, rowBytes * rows, 0, nullptr, nullptr)
              : clEnqueueCopyBufferRect(currentQueue(), asBuffer(from), asBuffer(to), source.data(),
                                        target.data(), region.data(), rowBytes, 0, toStep, 0, 0,
                                        nullptr, nullptr),
          "copy a buffer");
}

Event enqueueKernel(const ocl::Kernel& kernel, const std::array<size_t, 2>& global,
                    const std::array<size_t, 2>& local, bool wantsEvent)
{
    cl_event event = nullptr;
    check(clEnqueueNDRangeKernel(currentQueue(), static_cast<cl_kernel>(kernel.ptr()), 2, nullptr,
                                 global.data(), local.data(), 0, nullptr,
                                 wantsEvent ? &event : nullptr),
          "launch a kernel");
    return event ? Event(event, clReleaseEvent) : nullptr;
}

bool hasEnded(const Event& event)
{
    cl_int state = CL_COMPLETE;
    clGetEventInfo(static_cast<cl_event>(event.get()), CL_EVENT_COMMAND_EXECUTION_STATUS,
                   sizeof state, &state, nullptr);
    return state <= CL_COMPLETE;
}

void limitBacklog(size_t bytes)
{
    if (backlogIsDestroyed) {
        finish();
        return;
    }
    thread_local Backlog backlog;
    backlog.add(bytes);
}

void finish()
{
    check(clFinish(currentQueue()), "finish its queue");
}

#else

namespace {

[[noreturn]] void unavailable()
{
    throw Declined("OpenCV was built without OpenCL");
}

} // namespace

// clang-format off
Memory allocate(size_t, const void*) { unavailable(); }
std::shared_ptr<void> allocatePinned(size_t) { unavailable(); }
void* contextOf(void*) { unavailable(); }
void enqueueWrite(void*, const void*, size_t) { unavailable(); }
void enqueueRead(void*, size_t, void*, size_t) { unavailable(); }
void enqueueCopy(void*, size_t, void*, size_t, size_t, size_t, size_t) { unavailable(); }
Event enqueueKernel(const ocl::Kernel&, const std::array<size_t, 2>&,
                    const std::array<size_t, 2>&, bool) { unavailable(); }
bool hasEnded(const Event&) { unavailable(); }
void limitBacklog(size_t) { unavailable(); }
void finish() { unavailable(); }
// clang-format on

#endif

} // namespace cv::oclfeat::device::driver
