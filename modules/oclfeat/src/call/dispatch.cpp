// SPDX-License-Identifier: Apache-2.0
#include "call/dispatch.hpp"

#include "call/environment.hpp"
#include "call/fork.hpp"
#include "call/no_driver.hpp"
#include "call/offload.hpp"

#include <opencv2/core/ocl.hpp>
#include <opencv2/core/utils/logger.hpp>
#include <opencv2/oclfeat/backend.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>
#include <set>

namespace cv::oclfeat {
namespace {

// Trivially destructible, so that a call from a static object's destructor still finds it.
struct LastCall {
    Backend backend = BACKEND_NONE;
    std::array<char, 1024> reason{};

    void setReason(std::string_view text)
    {
        reason[text.copy(reason.data(), reason.size() - 1)] = '\0';
    }
};
thread_local LastCall lastCall;

/// A setting of the whole process, which an environment variable decides until it is set.
class Switch {
public:
    constexpr explicit Switch(const char* variable) noexcept : variable_(variable) {}

    void set(bool on) { setting_ = on ? 1 : 0; }

    bool isOn() const
    {
        if (const int setting = setting_; setting != UNSET)
            return setting != 0;
        const String value = toLowerCase(environmentValue(variable_));
        return !(value.empty() || value == "0" || value == "false" || value == "off");
    }

private:
    static constexpr int UNSET = -1;

    const char* variable_;
    std::atomic<int> setting_{UNSET};
};

Switch strictMode("OPENCV_OCLFEAT_STRICT");
Switch offloading("OPENCV_OCLFEAT_OFFLOAD");

bool isNewReason(const String& reason)
{
    // Never destroyed, so that a call from a static object's destructor still finds them.
    static auto* const mutex = new StateMutex;
    static auto* const reasons = new std::set<String>;
    const std::lock_guard lock(*mutex);
    return reasons->insert(reason).second;
}

} // namespace

Backend lastBackend()
{
    return lastCall.backend;
}

String lastFallbackReason()
{
    return lastCall.reason.data();
}

void setStrict(bool strict)
{
    strictMode.set(strict);
}

bool isStrict()
{
    return strictMode.isOn();
}

void setOffload(bool on)
{
    offloading.set(on);
}

bool isOffloading()
{
    return offloading.isOn();
}

void reportFallback(const char* function, const String& reason)
{
    if (isStrict())
        error(Error::StsError,
              format("%s: strict mode (OPENCV_OCLFEAT_STRICT) forbids falling back to the CPU: %s",
                     function, reason.c_str()),
              function, __FILE__, __LINE__);
    if (isNewReason(reason)) {
        CV_LOG_WARNING(nullptr, "oclfeat::" << function << " falls back to the CPU: " << reason);
    }
}

Call::Call(const char* function) : name(function)
{
    prepareThreads();
    lastCall.backend = BACKEND_NONE;
    lastCall.setReason("");
}

void Call::skip(const char* reason)
{
    lastCall.setReason(reason);
    recordCpu();
}

void Call::addReason(const String& more)
{
    lastCall.setReason(more + "; " + lastFallbackReason());
}

bool Call::hasDevice()
{
    checkDriverNotLost();
    if (ocl::useOpenCL())
        return true;
    fallBack(whyOpenClIsOff(), true);
    return false;
}

bool Call::offloads(const JobSize* size)
{
    const char* const reason = size && isOffloading()
                                   ? reasonNotToOffload(*size)
                                   : "neither the source nor the destination is a UMat";
    if (reason)
        lastCall.setReason(reason);
    return !reason;
}

void Call::fallBack(const String& reason, bool hasUMat)
{
    lastCall.setReason(reason);
    if (hasUMat)
        reportFallback(name, reason);
}

void Call::recordDevice()
{
    lastCall.backend = BACKEND_OPENCL;
    lastCall.setReason(""); // An earlier image of a list may have given one.
}

void Call::recordCpu()
{
    lastCall.backend = BACKEND_CPU;
}

} // namespace cv::oclfeat
