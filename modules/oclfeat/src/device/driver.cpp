// SPDX-License-Identifier: Apache-2.0
#include "device/driver.hpp"

#include "call/dispatch.hpp"
#include "call/fork.hpp"
#include "device/opencl.hpp"
#include "device/pocl_cuda.hpp"

#include <algorithm>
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

cl_context contextHandle()
{
    return static_cast<cl_context>(ocl::Context::getDefault().ptr());
}

cl_device_id deviceHandle()
{
    return static_cast<cl_device_id>(ocl::Device::getDefault().ptr());
}

cl_platform_id platformHandle()
{
    cl_platform_id platform = nullptr;
    clGetDeviceInfo(deviceHandle(), CL_DEVICE_PLATFORM, sizeof(void*), &platform, nullptr);
    return platform;
}

cl_mem asBuffer(void* memory)
{
    return static_cast<cl_mem>(memory);
}

/// Wraps a handle in a shared_ptr, which releases nothing if the driver was lost in a fork.
template <typename Handle, typename Release>
std::shared_ptr<void> owning(Handle handle, const Release& release)
{
    return {handle, [release](Handle own) {
                if (!isDriverLost())
                    release(own);
            }};
}

/// Every command needs a buffer, so this is called wherever one is made or taken from a UMat.
void guardDriver()
{
    poclCudaTarget();
}

Memory createBuffer(cl_mem_flags flags, size_t bytes, const void* contents)
{
    guardDriver();
    cl_int status = CL_SUCCESS;
    cl_mem buffer =
        clCreateBuffer(contextHandle(), flags, bytes, const_cast<void*>(contents), &status);
    check(status, "allocate memory");
    return owning(buffer, clReleaseMemObject);
}

using Triple = std::array<size_t, 3>;

Triple originOf(Rows rows)
{
    return {rows.offset % rows.step, rows.offset / rows.step, 0};
}

bool isOneRun(Rows from, Rows to, size_t rowBytes, size_t rows)
{
    return rows == 1 || (from.step == rowBytes && to.step == rowBytes);
}

/// Calls `transfer` with both origins and the region. CUDA refuses rows that cross a multiple of
/// their step, upon which PoCL aborts, so that driver gets them in strips that do not.
template <typename Transfer>
cl_int inStrips(Rows from, Rows to, size_t rowBytes, size_t rows, const Transfer& transfer)
{
    const auto roomIn = [](Rows own) { return own.step - own.offset % own.step; };
    cl_int status = CL_SUCCESS;
    while (rowBytes > 0 && status == CL_SUCCESS) {
        const size_t width =
            poclCudaTarget() > 0 ? std::min({rowBytes, roomIn(from), roomIn(to)}) : rowBytes;
        status = transfer(originOf(from), originOf(to), {width, rows, 1});
        from.offset += width;
        to.offset += width;
        rowBytes -= width;
    }
    return status;
}

thread_local bool backlogIsDestroyed = false;

/// This thread's unfinished commands.
class Backlog {
public:
    Backlog() = default;
    Backlog(const Backlog&) = delete;
    Backlog& operator=(const Backlog&) = delete;

    // Waits at exit, since a driver that is still working when static objects are destroyed
    // crashes. This runs before they are. Windows has stopped the driver's threads by then.
    ~Backlog()
    {
        backlogIsDestroyed = true;
#ifndef _WIN32
        if (queue_.ptr() && !isDriverLost())
            clFinish(handleOf(queue_));
#else
        static_cast<void>(new Event(std::move(marker_))); // Never released.
#endif
    }

    void add(const ocl::Queue& current, int commands, size_t bytes, uint64 deviceBytes)
    {
        constexpr int commandsPerMarker = 512;
        // The host waits for the marker before the last, so twice this much may be unfinished.
        const uint64 bytesPerMarker = std::min(uint64{4} << 30, deviceBytes / 8);
        if (current.ptr() != queue_.ptr())
            queue_ = current;
        commands_ += commands;
        bytes_ += bytes;
        if (commands_ < commandsPerMarker && bytes_ < bytesPerMarker)
            return;
        commands_ = 0;
        bytes_ = 0;
        const Event previous = std::exchange(marker_, enqueueMarker());
        if (previous && !hasEnded(previous))
            waitFor(previous);
    }

private:
    ocl::Queue queue_;
    Event marker_; ///< The most recently queued marker.
    int commands_ = 0;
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
    check(status, "map host memory");
    return owning(mapped, [memory, queue](void* host) {
        clEnqueueUnmapMemObject(handleOf(queue), asBuffer(memory.get()), host, 0, nullptr, nullptr);
        clFinish(handleOf(queue));
    });
}

void* contextOf(void* memory)
{
    guardDriver();
    void* context = nullptr;
    check(clGetMemObjectInfo(asBuffer(memory), CL_MEM_CONTEXT, sizeof context, &context, nullptr),
          "inspect a buffer");
    return context;
}

bool isMesa()
{
    std::array<char, 256> name{};
    clGetPlatformInfo(platformHandle(), CL_PLATFORM_NAME, name.size() - 1, name.data(), nullptr);
    return String(name.data()) == "rusticl";
}

bool hasLongs()
{
    std::array<char, 32> profile{};
    clGetDeviceInfo(deviceHandle(), CL_DEVICE_PROFILE, profile.size() - 1, profile.data(), nullptr);
    return String(profile.data()) != "EMBEDDED_PROFILE" ||
           ocl::Device::getDefault().isExtensionSupported("cles_khr_int64");
}

int computeCapability()
{
    constexpr cl_device_info majorQuery = 0x4000; // From cl_nv_device_attribute_query.
    constexpr cl_device_info minorQuery = 0x4001;
    cl_uint major = 0;
    cl_uint minor = 0;
    clGetDeviceInfo(deviceHandle(), majorQuery, sizeof major, &major, nullptr);
    clGetDeviceInfo(deviceHandle(), minorQuery, sizeof minor, &minor, nullptr);
    return static_cast<int>(10 * major + minor);
}

Event enqueueWrite(const void* host, size_t bytes, void* memory, size_t offset, bool wantsEvent)
{
    cl_event event = nullptr;
    check(clEnqueueWriteBuffer(currentQueue(), asBuffer(memory), CL_FALSE, offset, bytes, host, 0,
                               nullptr, wantsEvent ? &event : nullptr),
          "upload");
    return wantsEvent ? owning(event, clReleaseEvent) : Event();
}

void enqueueRead(Rows from, Rows host, size_t rowBytes, size_t rows)
{
    const auto readStrip = [&](const Triple& fromOrigin, const Triple& toOrigin,
                               const Triple& region) {
        return clEnqueueReadBufferRect(currentQueue(), asBuffer(from.memory), CL_FALSE,
                                       fromOrigin.data(), toOrigin.data(), region.data(), from.step,
                                       0, host.step, 0, host.memory, 0, nullptr, nullptr);
    };
    check(isOneRun(from, host, rowBytes, rows)
              ? clEnqueueReadBuffer(currentQueue(), asBuffer(from.memory), CL_FALSE, from.offset,
                                    rowBytes * rows, host.memory, 0, nullptr, nullptr)
              : inStrips(from, host, rowBytes, rows, readStrip),
          "download");
}

void enqueueCopy(Rows from, Rows to, size_t rowBytes, size_t rows)
{
    const auto copyStrip = [&](const Triple& fromOrigin, const Triple& toOrigin,
                               const Triple& region) {
        return clEnqueueCopyBufferRect(currentQueue(), asBuffer(from.memory), asBuffer(to.memory),
                                       fromOrigin.data(), toOrigin.data(), region.data(), from.step,
                                       0, to.step, 0, 0, nullptr, nullptr);
    };
    check(isOneRun(from, to, rowBytes, rows)
              ? clEnqueueCopyBuffer(currentQueue(), asBuffer(from.memory), asBuffer(to.memory),
                                    from.offset, to.offset, rowBytes * rows, 0, nullptr, nullptr)
              : inStrips(from, to, rowBytes, rows, copyStrip),
          "copy a buffer");
}

void enqueueKernel(const ocl::Queue& queue, const ocl::Kernel& kernel, const Launch& range)
{
    check(clEnqueueNDRangeKernel(handleOf(queue), static_cast<cl_kernel>(kernel.ptr()), 3,
                                 range.offset.data(), range.global.data(), range.local.data(), 0,
                                 nullptr, nullptr),
          "launch a kernel");
}

Event enqueueMarker()
{
    cl_event event = nullptr;
    check(clEnqueueMarkerWithWaitList(currentQueue(), 0, nullptr, &event), "mark the queue");
    return owning(event, clReleaseEvent);
}

void waitFor(const Event& event)
{
    auto* const handle = static_cast<cl_event>(event.get());
    check(clWaitForEvents(1, &handle), "wait for a command");
}

bool hasEnded(const Event& event)
{
    cl_int state = CL_COMPLETE;
    clGetEventInfo(static_cast<cl_event>(event.get()), CL_EVENT_COMMAND_EXECUTION_STATUS,
                   sizeof state, &state, nullptr);
    return state <= CL_COMPLETE;
}

void limitBacklog(const ocl::Queue& queue, int commands, size_t bytes, uint64 deviceBytes)
{
    if (backlogIsDestroyed) {
        finish();
        return;
    }
    thread_local Backlog backlog;
    backlog.add(queue, commands, bytes, deviceBytes);
}

void flush()
{
    check(clFlush(currentQueue()), "start its queue");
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
bool isMesa() { unavailable(); }
bool hasLongs() { unavailable(); }
int computeCapability() { unavailable(); }
Event enqueueWrite(const void*, size_t, void*, size_t, bool) { unavailable(); }
void enqueueRead(Rows, Rows, size_t, size_t) { unavailable(); }
void enqueueCopy(Rows, Rows, size_t, size_t) { unavailable(); }
void enqueueKernel(const ocl::Queue&, const ocl::Kernel&, const Launch&) { unavailable(); }
Event enqueueMarker() { unavailable(); }
bool hasEnded(const Event&) { unavailable(); }
void waitFor(const Event&) { unavailable(); }
void limitBacklog(const ocl::Queue&, int, size_t, uint64) { unavailable(); }
void flush() { unavailable(); }
void finish() { unavailable(); }
// clang-format on

#endif

} // namespace cv::oclfeat::device::driver
