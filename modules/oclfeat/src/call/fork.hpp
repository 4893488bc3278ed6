// SPDX-License-Identifier: Apache-2.0
// What keeps the module working in a child of fork(), which has a copy of the memory but only one
// of the threads.
#pragma once

#include <memory>
#include <mutex>

namespace cv::oclfeat {

/// How many forks lie between the process that loaded the module and this one.
unsigned forkCount();

/// Whether this process was forked from one that had loaded an OpenCL driver. The driver's threads
/// are then missing, and any call into it may hang.
bool isDriverLost();

/// Throws if the driver is lost.
void checkDriverNotLost();

/// Whether this is a child of a process that had used OpenCV's pool of threads. The pool has then
/// lost its threads and may hang, so this makes its loops run on the calling thread.
bool replaceLostThreads();

/// Call this before any use of that pool. It does the same, and tells later children of the use.
void prepareThreads();

/// A recursive mutex for short changes of state. A fork waits until no thread holds one, so a child
/// finds that state whole. Its holder must not wait for a driver or for Python: either may be the
/// one that forks.
class StateMutex {
public:
    void lock();
    void unlock();

private:
    std::recursive_mutex mutex_;
};

/// A mutex for whole calls, which a child finds unlocked.
class CallMutex {
public:
    [[nodiscard]] std::unique_lock<std::mutex> hold();

private:
    StateMutex guard_;
    unsigned forks_ = forkCount();
    std::unique_ptr<std::mutex> mutex_ = std::make_unique<std::mutex>();
};

} // namespace cv::oclfeat
