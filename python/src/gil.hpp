// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <nanobind/nanobind.h>

#include <chrono>
#include <thread>

namespace binding {

/// Lets other Python threads run for as long as it lives.
class WithoutGil {
public:
    WithoutGil() = default;
    WithoutGil(const WithoutGil&) = delete;
    WithoutGil& operator=(const WithoutGil&) = delete;

    ~WithoutGil()
    {
        try {
            PyEval_RestoreThread(state_);
        } catch (...) {
            // Before 3.14, Python ends a daemon thread at exit by unwinding from there. That would
            // abort the process, as it does with nanobind's own guard.
            for (;;)
                std::this_thread::sleep_for(std::chrono::hours(1));
        }
    }

private:
    PyThreadState* state_ = PyEval_SaveThread();
};

} // namespace binding
