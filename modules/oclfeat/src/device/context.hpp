// SPDX-License-Identifier: Apache-2.0
// What the module knows and keeps about the current OpenCL context.
#pragma once

#include "call/dispatch.hpp"
#include "call/fork.hpp"

#include <opencv2/core/ocl.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <mutex>

namespace cv::oclfeat::device {

struct DeviceInfo {
    /// Returns the operation limit for one launch, some tens of milliseconds on a phone's GPU. A
    /// watchdog stops a launch that runs too long; Panfrost's does so after 500 ms.
    double mostOperations() const { return 0x1p28 * computeUnits; }

    bool needsFlush; ///< Whether the driver may hold commands back until a flush.
    // The next four set the macros of opencl/lib/vendor.cl.
    bool hasFma;
    bool isMesaGpu;
    bool isLlvmpipe;
    int cudaArch;
    int computeUnits;
    std::array<size_t, 3> maxGroupSides;
    uint64 globalBytes;
    size_t localBytes;
    size_t argumentBytes;
};

/// Counts the values of perContext that have been destroyed with their contexts.
inline std::atomic<unsigned> contextValuesDestroyed{0};

/// Returns the current context's single T, created at first use and destroyed with the context. A T
/// must not hold a UMat, which would keep the context alive.
template <typename T>
const std::shared_ptr<T>& perContext()
{
    struct Holder : ocl::Context::UserContext {
        ~Holder() override { ++contextValuesDestroyed; }
        std::shared_ptr<T> value = std::make_shared<T>();
    };
    // Caches the lookup below, which costs a tenth of a small launch. A new context can reuse an
    // old one's address, but only after the old one's values were destroyed.
    thread_local struct {
        const void* context = nullptr;
        unsigned destroyed = 0;
        const Holder* holder = nullptr;
    } last;
    ocl::Context& context = ocl::Context::getDefault();
    const unsigned destroyed = contextValuesDestroyed;
    if (last.holder && last.context == context.getImpl() && last.destroyed == destroyed)
        return last.holder->value;

    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    std::shared_ptr<Holder> holder = context.getUserContext<Holder>();
    if (!holder) {
        holder = std::make_shared<Holder>();
        context.setUserContext(holder);
    }
    last = {context.getImpl(), destroyed, holder.get()};
    return holder->value;
}

/// Returns the current device's properties. Declines a device that the kernels cannot run on.
const DeviceInfo& currentDevice();

/// Like ocl::useOpenCL(), but false in a child that lost the driver in a fork.
bool isOpenClOn();

/// Whether OpenCL is on, and its current device is a GPU.
bool isGpuCurrent();

/// Returns an id of the current context, unique while anything allocated in it is alive.
const void* currentContext();

/// Captures the context and queue that are current at construction, and keeps them alive.
class SavedContext {
public:
    bool isCurrent() const { return context_.getContext().ptr() == currentContext(); }

    /// Runs `body` with the saved context and queue made current.
    template <typename Body>
    void runIn(const Body& body) const
    {
        if (isDriverLost())
            throw Declined("it lies on the device, which cannot be used after fork()");
        const ocl::OpenCLExecutionContextScope scope(context_);
        body();
    }

private:
    ocl::OpenCLExecutionContext context_ = ocl::OpenCLExecutionContext::getCurrent();
};

/// Returns a group count for a kernel that loops over its items: enough to fill the device.
inline int groupsFor(int items, int itemsPerGroup)
{
    return std::min(divUp(items, itemsPerGroup), 8 * currentDevice().computeUnits);
}

/// Whether this thread has an OpenCL context, without creating one.
bool hasContext();

} // namespace cv::oclfeat::device
