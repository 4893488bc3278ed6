// SPDX-License-Identifier: Apache-2.0
// Counts calls into the OpenCL driver and makes them fail, through the function pointers that
// opencv_core exports. Where it has none, or they are a DLL's, the test is skipped.
#pragma once

#include "checks.hpp"

#include <climits>

namespace opencv_test {

//! A Transfer is a read, a write or a map. A silent call that fails does nothing, and reports
//! success. A ShortLaunch that fails runs all but its last groups, as if a watchdog had stopped it.
enum class DriverCall {
    Allocate,
    Build,
    Finish,
    Launch,
    Marker,
    Transfer,
    ShortLaunch,
    SilentLaunch,
    SilentRead
};

//! Watches one kind of call for a scope. One may exist at a time, and serves one thread.
class DriverWatch : Scope {
public:
    //! Calls count from 0; those from `firstFailure` to `lastFailure` report a lack of resources.
    explicit DriverWatch(DriverCall kind, int firstFailure = INT_MAX, int lastFailure = INT_MAX);
    ~DriverWatch();

    int calls() const { return count; }

private:
    int count = 0;
};

//! What a call asked of the driver.
struct DriverCost {
    int waits = 0; //!< Finishes, waits for events, and transfers that block.
    int launches = 0;
    int uploads = 0;
    int downloads = 0; //!< Maps too.
    size_t downloadedBytes = 0;
    int copies = 0; //!< Within the device.
    int allocations = 0;
    int unflushed = 0; //!< Launches since the last flush or finish.
    int markers = 0;
};

DriverCost costOf(const std::function<void()>& call);

struct BuiltProgram {
    std::string source;
    std::string options;
};

std::vector<BuiltProgram> programsBuiltBy(const std::function<void()>& call);

//! From now on every device of this process gives this answer to a query of clGetDeviceInfo.
void disguiseDevice(unsigned query, const std::string& bytes);
void disguiseDevice(unsigned query, uint64_t number);

//! A context in which OpenCV takes the current device for a GPU, or for none, whatever it is.
cv::ocl::OpenCLExecutionContext posingContext(bool asGpu);

//! From now on this process frees no OpenCL buffer.
void keepEveryBuffer();

} // namespace opencv_test
