// SPDX-License-Identifier: Apache-2.0
// What the module knows and keeps about the current OpenCL context.
#pragma once

#include <opencv2/core/ocl.hpp>

#include <array>
#include <memory>
#include <mutex>

namespace cv::oclfeat::runtime {

struct DeviceInfo {
    bool isCpu;
    bool isNvidia;
    bool hasFma;
    int computeUnits;
    std::array<size_t, 3> maxGroupSides;
    size_t localBytes;
};

/// The current context's one T, made at first use and destroyed with the context. A T must hold no
/// UMat, which would keep the context alive.
template <typename T>
std::shared_ptr<T> perContext()
{
    struct Holder : ocl::Context::UserContext {
        T value;
    };
    static std::mutex mutex;
    ocl::Context& context = ocl::Context::getDefault();
    const std::lock_guard lock(mutex);
    std::shared_ptr<Holder> holder = context.getUserContext<Holder>();
    if (!holder) {
        holder = std::make_shared<Holder>();
        context.setUserContext(holder);
    }
    return {holder, &holder->value};
}

/// Declines a device that the kernels cannot run on.
const DeviceInfo& currentDevice();

/// Identifies the current context while anything that was allocated in it is alive.
const void* currentContext();

/// Whether this thread has an OpenCL context, without creating one.
bool hasContext();

} // namespace cv::oclfeat::runtime
