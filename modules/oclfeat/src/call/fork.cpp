// SPDX-License-Identifier: Apache-2.0
#include "call/fork.hpp"

#include <opencv2/core/ocl.hpp>
#include <opencv2/core/parallel/parallel_backend.hpp>

#include <algorithm>
#include <atomic>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#ifndef _WIN32
#include <pthread.h>
#endif
#ifdef __linux__
#include <dlfcn.h>
#include <link.h>
#endif

namespace cv::oclfeat {
namespace {

std::mutex entrance;         ///< To every StateMutex. A fork holds it.
std::atomic<int> holders{0}; ///< Threads that hold or await a StateMutex.
thread_local int held = 0;

std::atomic<unsigned> forks{0};

enum class Driver { USABLE, LOST, UNKNOWN };
std::atomic<Driver> driver{Driver::USABLE};

enum class Threads { UNUSED, USED, LOST, REPLACED };
std::atomic<Threads> threads{Threads::UNUSED};

class CallingThread final : public parallel::ParallelForAPI {
public:
    void parallel_for(int tasks, FN_parallel_for_body_cb_t body, void* data) override
    {
        body(0, tasks, data);
    }
    int getThreadNum() const override { return 0; }
    int getNumThreads() const override { return 1; }
    int setNumThreads(int /*count*/) override { return 1; }
    const char* getName() const override { return "the calling thread"; }
};

size_t libraryCount = 0; ///< At the latest fork.

#ifdef __linux__

/// In the order in which they were loaded.
std::vector<std::string> loadedLibraries()
{
    std::vector<std::string> names;
    dl_iterate_phdr(
        [](dl_phdr_info* library, size_t, void* list) {
            static_cast<decltype(names)*>(list)->emplace_back(library->dlpi_name);
            return 0;
        },
        &names);
    return names;
}

/// Every driver exports this function. So does the loader, which many programs link and never call.
bool isDriver(const std::string& name)
{
    void* const library = dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (!library)
        return false;
    Dl_info owner{};
    void* const function = dlsym(library, "clGetExtensionFunctionAddress");
    const bool exports = function && dladdr(function, &owner) != 0 && name == owner.dli_fname;
    dlclose(library);
    return exports && name.find("/libOpenCL.") == std::string::npos;
}

#else

std::vector<std::string> loadedLibraries()
{
    return {};
}

bool isDriver(const std::string&)
{
    return false;
}

#endif

#ifndef _WIN32

bool hadContext = false; ///< At the latest fork.

void beforeFork()
{
    const size_t libraries = loadedLibraries().size();
    const bool hasContext = !ocl::OpenCLExecutionContext::getCurrentRef().empty();
    entrance.lock();
    while (holders > std::min(held, 1))
        std::this_thread::yield();
    libraryCount = libraries;
    hadContext = hasContext;
}

void inChild()
{
    ++forks;
    driver = hadContext || driver == Driver::LOST ? Driver::LOST : Driver::UNKNOWN;
    if (threads == Threads::USED)
        threads = Threads::LOST;
    if (hadContext)
        ocl::setUseOpenCL(false); // Or OpenCV's own calls would hang before ours can refuse.
    entrance.unlock();
}

[[maybe_unused]] const int registered = pthread_atfork(
    beforeFork, [] { entrance.unlock(); }, inChild);

#endif

} // namespace

unsigned forkCount()
{
    return forks;
}

bool isDriverLost()
{
    // Another thread, or another library in the process, may have started a driver. Most children
    // never ask, so the search waits until one does.
    if (driver == Driver::UNKNOWN) {
        std::vector<std::string> inherited = loadedLibraries();
        inherited.resize(std::min(inherited.size(), libraryCount));
        driver = std::any_of(inherited.begin(), inherited.end(), isDriver) ? Driver::LOST
                                                                           : Driver::USABLE;
    }
    return driver == Driver::LOST;
}

void checkDriverNotLost()
{
    if (isDriverLost())
        CV_Error(Error::StsError,
                 "oclfeat: OpenCL was started before this process was made by fork(), so the "
                 "device and UMats cannot be used here; pass Mats or arrays, fork before anything "
                 "uses OpenCL, or spawn the process (in Python, "
                 "multiprocessing.get_context(\"spawn\"))");
}

bool replaceLostThreads()
{
    if (threads == Threads::LOST) {
        static StateMutex mutex;
        const std::lock_guard lock(mutex);
        if (threads == Threads::LOST)
            parallel::setParallelForBackend(std::make_shared<CallingThread>(), false);
        threads = Threads::REPLACED;
    }
    return threads == Threads::REPLACED;
}

void prepareThreads()
{
    if (!replaceLostThreads() && threads == Threads::UNUSED)
        threads = Threads::USED;
}

void StateMutex::lock()
{
    if (held++ == 0) {
        const std::lock_guard passing(entrance);
        ++holders;
    }
    mutex_.lock();
}

void StateMutex::unlock()
{
    mutex_.unlock();
    if (--held == 0)
        --holders;
}

std::unique_lock<std::mutex> CallMutex::hold()
{
    std::unique_lock guard(guard_);
    if (std::exchange(forks_, forkCount()) != forkCount()) {
        // The old one may be locked, and must then not even be destroyed.
        [[maybe_unused]] const std::mutex* const abandoned = mutex_.release();
        mutex_ = std::make_unique<std::mutex>();
    }
    guard.unlock();
    return std::unique_lock(*mutex_);
}

} // namespace cv::oclfeat
