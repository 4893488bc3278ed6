// SPDX-License-Identifier: Apache-2.0
#include "../test_precomp.hpp"
#include "driver_calls.hpp"

#include <array>
#include <cstdint>
#include <map>
#include <tuple>
#include <utility>

#ifdef HAS_DRIVER_CALLS

namespace opencv_test {
namespace {

constexpr int32_t outOfResources = -5;
bool failsSilently = false;

//! Stands in for the function that `slot` points to.
template <auto& slot>
struct Hook;

template <typename Result, typename... Args, Result (*&slot)(Args...)>
struct Hook<slot> {
    static inline Result (*real)(Args...) = nullptr;
    //! Sees the arguments, and says whether the call fails.
    static inline std::function<bool(Args...)> observer;

    static Result call(Args... args)
    {
        if (observer(args...))
            return failure(args...);
        // On its first call OpenCV's loader writes the driver's address into the slot.
        slot = real;
        const Result result = real(args...);
        real = std::exchange(slot, &call);
        return result;
    }

    static Result failure([[maybe_unused]] Args... args)
    {
        if constexpr (std::is_pointer_v<Result>) {
            const auto last = std::get<sizeof...(Args) - 1>(std::tuple(args...));
            if constexpr (std::is_same_v<decltype(last), int32_t* const>)
                if (last)
                    *last = outOfResources;
            return nullptr;
        } else {
            return failsSilently ? 0 : outOfResources;
        }
    }
};

std::vector<void (*)()> removals;

template <auto& slot, typename Observer>
void hook(const Observer& observer)
{
    Hook<slot>::observer = observer;
    Hook<slot>::real = std::exchange(slot, &Hook<slot>::call);
    removals.push_back([] { slot = Hook<slot>::real; });
}

void removeHooks()
{
    for (const auto remove : std::exchange(removals, {}))
        remove();
}

//! For an observer that fails no call.
template <auto& slot, typename Observer>
void observe(const Observer& observer)
{
    hook<slot>([observer](auto... args) {
        observer(args...);
        return false;
    });
}

//! The library guards some drivers through the same pointers, and a hook must go on top of that.
void prepareForHooks()
{
    CV_Assert(removals.empty());
    oclfeat::pinnedMat({1, 1}, CV_8UC1);
}

//! Removes the hooks that are set while it lives.
struct HookScope : Scope {
    HookScope() { prepareForHooks(); }
    ~HookScope() { removeHooks(); }
};

} // namespace

DriverWatch::DriverWatch(DriverCall kind, int firstFailure, int lastFailure)
{
    requireDevice();
    prepareForHooks();
    const auto intercept = [this, firstFailure, lastFailure](auto...) {
        const int index = count++;
        return firstFailure <= index && index <= lastFailure;
    };
    failsSilently = kind == DriverCall::ShortLaunch || kind == DriverCall::SilentLaunch ||
                    kind == DriverCall::SilentRead;
    if (kind == DriverCall::Allocate) {
        hook<clCreateBuffer_pfn>(intercept);
    } else if (kind == DriverCall::Build) {
        hook<clBuildProgram_pfn>(intercept);
    } else if (kind == DriverCall::Finish) {
        hook<clFinish_pfn>(intercept);
    } else if (kind == DriverCall::Launch || kind == DriverCall::SilentLaunch) {
        hook<clEnqueueNDRangeKernel_pfn>(intercept);
    } else if (kind == DriverCall::ShortLaunch) {
        hook<clEnqueueNDRangeKernel_pfn>([intercept](void* queue, void* kernel, uint32_t axes,
                                                     Triple offset, Triple global, Triple local,
                                                     auto... rest) {
            if (!intercept())
                return false;
            std::array<size_t, 3> fewer{global[0], global[1], global[2]};
            const int axis = global[2] > 1 ? 2 : global[1] > local[1] ? 1 : 0;
            fewer[axis] -= local[axis];
            if (fewer[axis] > 0)
                Hook<clEnqueueNDRangeKernel_pfn>::real(queue, kernel, axes, offset, fewer.data(),
                                                       local, rest...);
            return true;
        });
    } else if (kind == DriverCall::Marker) {
        hook<clEnqueueMarkerWithWaitList_pfn>(intercept);
    } else if (kind == DriverCall::SilentRead) {
        hook<clEnqueueReadBuffer_pfn>(intercept);
    } else {
        hook<clEnqueueReadBuffer_pfn>(intercept);
        hook<clEnqueueWriteBuffer_pfn>(intercept);
        hook<clEnqueueMapBuffer_pfn>(intercept);
    }
}

DriverWatch::~DriverWatch()
{
    removeHooks();
}

DriverCost costOf(const std::function<void()>& call)
{
    requireDevice();
    DriverCost cost;
    const HookScope hooks;
    const auto counting = [](int& count) { return [&count](auto...) { ++count; }; };
    const auto upload = [&](void*, void*, uint32_t blocks, auto...) {
        ++cost.uploads;
        cost.waits += blocks != 0 ? 1 : 0;
    };
    const auto download = [&](uint32_t blocks, size_t bytes) {
        ++cost.downloads;
        cost.downloadedBytes += bytes;
        cost.waits += blocks != 0 ? 1 : 0;
    };
    observe<clFinish_pfn>([&](void*) {
        ++cost.waits;
        cost.unflushed = 0;
    });
    observe<clFlush_pfn>([&](void*) { cost.unflushed = 0; });
    observe<clEnqueueMarkerWithWaitList_pfn>(counting(cost.markers));
    observe<clWaitForEvents_pfn>(counting(cost.waits));
    observe<clEnqueueNDRangeKernel_pfn>([&](auto...) {
        ++cost.launches;
        ++cost.unflushed;
    });
    observe<clEnqueueCopyBuffer_pfn>(counting(cost.copies));
    observe<clEnqueueCopyBufferRect_pfn>(counting(cost.copies));
    observe<clCreateBuffer_pfn>(counting(cost.allocations));
    observe<clEnqueueWriteBuffer_pfn>(upload);
    observe<clEnqueueWriteBufferRect_pfn>(upload);
    observe<clEnqueueReadBuffer_pfn>([&](void*, void*, uint32_t blocks, size_t, size_t bytes,
                                         auto...) { download(blocks, bytes); });
    observe<clEnqueueReadBufferRect_pfn>([&](void*, void*, uint32_t blocks, Triple, Triple,
                                             Triple region,
                                             auto...) { download(blocks, region[0] * region[1]); });
    observe<clEnqueueMapBuffer_pfn>([&](void*, void*, uint32_t blocks, uint64_t, size_t,
                                        size_t bytes, auto...) { download(blocks, bytes); });
    call();
    return cost;
}

std::vector<BuiltProgram> programsBuiltBy(const std::function<void()>& call)
{
    requireDevice();
    std::vector<BuiltProgram> programs;
    const HookScope hooks;
    observe<clCreateProgramWithSource_pfn>(
        [&](void*, uint32_t, const char** texts, const size_t* lengths, int32_t*) {
            programs.push_back({{texts[0], lengths[0]}, {}});
        });
    observe<clBuildProgram_pfn>(
        [&](void*, uint32_t, const void*, const char* options, void*, void*) {
            CV_Assert(!programs.empty());
            programs.back().options = options;
        });
    call();
    return programs;
}

void disguiseDevice(unsigned query, const std::string& bytes)
{
    static std::map<uint32_t, std::string> answers;
    answers[query] = bytes;
    CV_Assert(cv::ocl::useOpenCL()); // The slot then holds the driver's address.
    static const auto real = clGetDeviceInfo_pfn;
    clGetDeviceInfo_pfn = [](void* device, uint32_t asked, size_t room, void* to, size_t* size) {
        const auto answer = answers.find(asked);
        if (answer == answers.end())
            return real(device, asked, room, to, size);
        if (size != nullptr)
            *size = answer->second.size();
        answer->second.copy(static_cast<char*>(to), room);
        return 0;
    };
}

void disguiseDevice(unsigned query, uint64_t number)
{
    disguiseDevice(query, std::string(reinterpret_cast<const char*>(&number), sizeof number));
}

cv::ocl::OpenCLExecutionContext posingContext(bool asGpu)
{
    using namespace cv::ocl;
    requireDevice();
    static const auto* const own = new OpenCLExecutionContext(OpenCLExecutionContext::getCurrent());
    if (((own->getDevice().type() & Device::TYPE_GPU) != 0) == asGpu)
        return *own;
    // OpenCV asks for a device's type once for each Context. With one bit changed, a CPU's keeps
    // the kernels that suit it.
    static const auto* const posing = [] {
        static const auto real = clGetDeviceInfo_pfn;
        clGetDeviceInfo_pfn = [](void* device, uint32_t asked, size_t room, void* to,
                                 size_t* size) {
            constexpr uint32_t deviceType = 0x1000;
            const int32_t status = real(device, asked, room, to, size);
            if (asked == deviceType)
                *static_cast<uint64_t*>(to) ^= Device::TYPE_GPU;
            return status;
        };
        const auto* const twin = new OpenCLExecutionContext(twinContext());
        clGetDeviceInfo_pfn = real;
        return twin;
    }();
    return *posing;
}

void keepEveryBuffer()
{
    clReleaseMemObject_pfn = [](void*) -> int32_t { return 0; };
}

} // namespace opencv_test

#else

namespace opencv_test {
namespace {

[[noreturn]] void skip()
{
    throw SkipTestException("calls into an OpenCL driver cannot be watched in this build");
}

} // namespace

// clang-format off
DriverWatch::DriverWatch(DriverCall, int, int) { skip(); }
DriverWatch::~DriverWatch() = default;
DriverCost costOf(const std::function<void()>&) { skip(); }
std::vector<BuiltProgram> programsBuiltBy(const std::function<void()>&) { skip(); }
void disguiseDevice(unsigned, const std::string&) { skip(); }
void disguiseDevice(unsigned, uint64_t) { skip(); }
cv::ocl::OpenCLExecutionContext posingContext(bool) { skip(); }
void keepEveryBuffer() { skip(); }
// clang-format on

} // namespace opencv_test

#endif
