// SPDX-License-Identifier: Apache-2.0
#include "driver.hpp"

#include <opencv2/core.hpp>

#include <cstdint>
#include <tuple>
#include <utility>

// The signatures of OpenCL 1.2 with its handles as plain pointers, so that no header is needed.
using CreateBuffer = void* (*)(void*, uint64_t, size_t, void*, int32_t*);
using BuildProgram = int32_t (*)(void*, uint32_t, const void*, const char*, void*, void*);
using EnqueueKernel = int32_t (*)(void*, void*, uint32_t, const size_t*, const size_t*,
                                  const size_t*, uint32_t, const void*, void*);
using ReleaseBuffer = int32_t (*)(void*);
extern CV_EXPORTS ReleaseBuffer clReleaseMemObject_pfn;
extern CV_EXPORTS CreateBuffer clCreateBuffer_pfn;
extern CV_EXPORTS BuildProgram clBuildProgram_pfn;
extern CV_EXPORTS EnqueueKernel clEnqueueNDRangeKernel_pfn;

namespace opencv_test {
namespace {

constexpr int32_t outOfResources = -5;

DriverWatch* activeWatch = nullptr;

//! Stands in for the function that `slot` points to.
template <auto& slot>
struct Hook;

template <typename Result, typename... Args, Result (*&slot)(Args...)>
struct Hook<slot> {
    static inline Result (*real)(Args...) = nullptr;

    static void install() { real = std::exchange(slot, &call); }
    static void remove() { slot = real; }

    static Result call(Args... args)
    {
        if (activeWatch->intercept())
            return failure(args...);
        // On its first call OpenCV's loader writes the driver's address into the slot.
        remove();
        const Result result = real(args...);
        install();
        return result;
    }

    static Result failure([[maybe_unused]] Args... args)
    {
        if constexpr (std::is_pointer_v<Result>) {
            if (int32_t* status = std::get<sizeof...(Args) - 1>(std::tuple(args...)))
                *status = outOfResources;
            return nullptr;
        } else {
            return outOfResources;
        }
    }
};

template <typename Action>
void withHook(DriverCall kind, Action action)
{
    if (kind == DriverCall::Allocate)
        action(Hook<clCreateBuffer_pfn>());
    else if (kind == DriverCall::Build)
        action(Hook<clBuildProgram_pfn>());
    else
        action(Hook<clEnqueueNDRangeKernel_pfn>());
}

} // namespace

DriverWatch::DriverWatch(DriverCall kind, int firstFailure, int lastFailure)
    : watched(kind), first(firstFailure), last(lastFailure)
{
    CV_Assert(activeWatch == nullptr);
    activeWatch = this;
    withHook(watched, [](auto hook) { hook.install(); });
}

DriverWatch::~DriverWatch()
{
    withHook(watched, [](auto hook) { hook.remove(); });
    activeWatch = nullptr;
}

bool DriverWatch::intercept()
{
    const int index = count++;
    return first <= index && index <= last;
}

void keepEveryBuffer()
{
    clReleaseMemObject_pfn = [](void*) -> int32_t { return 0; };
}

} // namespace opencv_test
