// SPDX-License-Identifier: Apache-2.0
#include "device/keep_alive.hpp"

#include <algorithm>
#include <atomic>
#include <list>
#include <map>
#include <mutex>

namespace cv::oclfeat::device {
namespace {

struct Hold {
    driver::Event event;
    std::vector<UMat> images;
};

struct Unfinished {
    std::mutex mutex;
    std::map<void*, std::list<Hold>> byQueue; ///< A queue's markers end in order.
    std::atomic<bool> any{false};
};

Unfinished& unfinished()
{
    static auto* const state = new Unfinished; // Never destroyed: the driver may go first at exit.
    return *state;
}

} // namespace

void keepAlive(const std::vector<UMat>& images)
{
    Hold hold{driver::enqueueMarker(), images};
    Unfinished& state = unfinished();
    void* const queue = ocl::Queue::getDefault().ptr();
    const std::lock_guard lock(state.mutex);
    state.byQueue[queue].push_back(std::move(hold));
    state.any = true;
}

void releaseEnded()
{
    Unfinished& state = unfinished();
    if (!state.any)
        return;
    std::list<Hold> ended; // Destroyed after the unlock, since freeing a buffer can block.
    const std::lock_guard lock(state.mutex);
    for (auto queue = state.byQueue.begin(); queue != state.byQueue.end();) {
        std::list<Hold>& holds = queue->second;
        ended.splice(ended.end(), holds, holds.begin(),
                     std::find_if(holds.begin(), holds.end(),
                                  [](const Hold& hold) { return !driver::hasEnded(hold.event); }));
        queue = holds.empty() ? state.byQueue.erase(queue) : std::next(queue);
    }
    state.any = !state.byQueue.empty();
}

} // namespace cv::oclfeat::device
