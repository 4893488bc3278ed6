// SPDX-License-Identifier: Apache-2.0
// Counts calls into the OpenCL driver and makes them fail, through the function pointers that
// opencv_core exports.
#ifndef OPENCV_OCLFEAT_TEST_DRIVER_HPP
#define OPENCV_OCLFEAT_TEST_DRIVER_HPP

#include <climits>

namespace opencv_test {

enum class DriverCall { Allocate, Build, Launch };

//! Watches one kind of call for a scope. One may exist at a time, and serves one thread.
class DriverWatch {
public:
    //! Calls count from 0; those from `firstFailure` to `lastFailure` report a lack of resources.
    explicit DriverWatch(DriverCall kind, int firstFailure = INT_MAX, int lastFailure = INT_MAX);
    ~DriverWatch();
    DriverWatch(const DriverWatch&) = delete;
    DriverWatch& operator=(const DriverWatch&) = delete;

    int calls() const { return count; }

    //! Counts a call, and says whether it fails.
    bool intercept();

private:
    DriverCall watched;
    int first;
    int last;
    int count = 0;
};

//! From now on this process frees no OpenCL buffer.
void keepEveryBuffer();

} // namespace opencv_test

#endif
