// SPDX-License-Identifier: Apache-2.0
#include "device/keep_alive.hpp"

#include <algorithm>
#include <atomic>
#include <list>
#include <map>
#include <mutex>

namespace cv::oclfeat::device {
namespace {

struct Launch {
    driver::Event event;
    std::vector<UMat> images;
};

struct Unfinished {
    std::mutex mutex;
    std::map<void*, std::list<Launch>> byQueue; ///< A queue's launches end in order.
    std::atomic<bool> any{false};
};

Unfinished& unfinished()
{
    static auto* const state = new Unfinished; // Never destroyed: the driver may go first at exit.
    return *state;
}

} // namespace

void keepAlive(std::vector<UMat> images, driver::Event launch)
{
    Unfinished& state = unfinished();
    void* const queue = ocl::Queue::getDefault().ptr();
    const std::lock_guard lock(state.mutex);
    state.byQueue[queue].push_back({std::move(launch), std::move(images)});
    state.any = true;
}

void releaseEnded()
{
    Unfinished& state = unfinished();
    if (!state.any)
        return;
    std::list<Launch> ended; // Released after the lock is, since freeing a buffer can wait.
    const std::lock_guard lock(state.mutex);
    for (auto queue = state.byQueue.begin(); queue != state.byQueue.end();) {
        std::list<Launch>& launches = queue->second;
        ended.splice(ended.end(), launches, launches.begin(),
                     std::find_if(launches.begin(), launches.end(), [](const Launch& launch) {
                         return !driver::hasEnded(launch.event);
                     }));
        queue = launches.empty() ? state.byQueue.erase(queue) : std::next(queue);
    }
    state.any = !state.byQueue.empty();
}

} // namespace cv::oclfeat::device
