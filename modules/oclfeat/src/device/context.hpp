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
    /// That one launch should take. A watchdog stops a long one, Panfrost's after 500 ms, and this
    /// is some tens of milliseconds on a phone's GPU.
    double mostOperations() const { return 0x1p28 * computeUnits; }

    bool needsFlush; ///< The driver may keep commands back.
    // The next four are the macros of opencl/lib/vendor.cl.
    bool hasFma;
    bool isMesaGpu;
    bool isLlvmpipe;
    bool isBeforeHopper;
    int computeUnits;
    std::array<size_t, 3> maxGroupSides;
    uint64 globalBytes;
    size_t localBytes;
    size_t argumentBytes;
};

/// Counts the values of perContext that have been destroyed with their contexts.
inline std::atomic<unsigned> contextValuesDestroyed{0};

/// The current context's one T, made at first use and destroyed with the context. A T must hold no
/// UMat, which would keep the context alive.
template <typename T>
const std::shared_ptr<T>& perContext()
{
    struct Holder : ocl::Context::UserContext {
        ~Holder() override { ++contextValuesDestroyed; }
        std::shared_ptr<T> value = std::make_shared<T>();
    };
    // The lookup below would be a tenth of a small launch. A new context can have an old one's
    // address, but only after that one's values were destroyed.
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

/// Declines a device that the kernels cannot run on.
const DeviceInfo& currentDevice();

/// ocl::useOpenCL(), but false in a child that has lost the driver.
bool isOpenClOn();

/// Whether OpenCL is on, and its current device is a GPU.
bool isGpuCurrent();

/// Identifies the current context while anything that was allocated in it is alive.
const void* currentContext();

/// The context and queue that were current when this was made. It keeps them alive.
class SavedContext {
public:
    bool isCurrent() const { return context_.getContext().ptr() == currentContext(); }

    /// Makes them current again for a call.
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

/// Groups for a kernel that spreads its items over as many as keep the device busy.
inline int groupsFor(int items, int itemsPerGroup)
{
    return std::min(divUp(items, itemsPerGroup), 8 * currentDevice().computeUnits);
}

/// Whether this thread has an OpenCL context, without creating one.
bool hasContext();

} // namespace cv::oclfeat::device
