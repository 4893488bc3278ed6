// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <nanobind/nanobind.h>

#include <chrono>
#include <thread>
#include <utility>

namespace binding {

/// This thread's state while a WithoutGil has put it aside, and otherwise null.
inline thread_local PyThreadState* releasedState = nullptr;

inline void retakeGil()
{
    try {
        PyEval_RestoreThread(std::exchange(releasedState, nullptr));
    } catch (...) {
        // Before 3.14, Python ends a daemon thread at exit by unwinding from there. That would
        // abort the process, as it does with nanobind's own guard.
        for (;;)
            std::this_thread::sleep_for(std::chrono::hours(1));
    }
}

/// Lets other Python threads run for as long as it lives.
class WithoutGil {
public:
    WithoutGil() { releasedState = PyEval_SaveThread(); }
    WithoutGil(const WithoutGil&) = delete;
    WithoutGil& operator=(const WithoutGil&) = delete;
    ~WithoutGil() { retakeGil(); }
};

/// Suspends this thread's WithoutGil, if it has one, for as long as it lives.
class WithGil {
public:
    WithGil()
    {
        if (wasReleased_)
            retakeGil();
    }
    WithGil(const WithGil&) = delete;
    WithGil& operator=(const WithGil&) = delete;

    ~WithGil()
    {
        if (wasReleased_)
            releasedState = PyEval_SaveThread();
    }

private:
    bool wasReleased_ = releasedState != nullptr;
};

} // namespace binding
