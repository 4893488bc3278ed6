// SPDX-License-Identifier: Apache-2.0
// Chooses between the device and the CPU, and records the choice for lastBackend().
#pragma once

#include <opencv2/core.hpp>

#include <stdexcept>

namespace cv::oclfeat {

struct JobSize;

/// Thrown by a device path that cannot do the job; what() is the fallback reason.
struct Declined : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Throws in strict mode. Otherwise it logs each distinct reason once.
void reportFallback(const char* function, const String& reason);

/// One call of a public function, from its argument checks to its result.
class Call {
public:
    explicit Call(const char* function);

    /// Runs onDevice if `hasUMat` and OpenCL is on. Runs onCpu otherwise, or if that declines.
    /// A call that gives its `size` may be offloaded: it runs onDevice without a UMat, and then
    /// neither logs nor throws if that declines.
    template <typename OnDevice, typename OnCpu>
    void dispatch(bool hasUMat, const OnDevice& onDevice, const OnCpu& onCpu,
                  const JobSize* size = nullptr)
    {
        if (hasUMat ? hasDevice() : offloads(size)) {
            try {
                onDevice();
                recordDevice();
                return;
            } catch (const Declined& declined) {
                fallBack(declined.what(), hasUMat);
            } catch (const Exception& failure) {
                if (failure.code != Error::OpenCLApiCallError)
                    throw;
                fallBack(failure.err, hasUMat);
            }
        }
        onCpu();
        recordCpu();
    }

    static void skipEmptyImage() { skip("the image is empty"); }
    /// Records that the call ended early because it had nothing to do.
    static void skip(const char* reason);

    /// Prepends `more` to the reason why this call runs on the CPU.
    static void addReason(const String& more);

    const char* const name;

private:
    bool hasDevice();
    static bool offloads(const JobSize* size);
    void fallBack(const String& reason, bool hasUMat);
    static void recordDevice();
    static void recordCpu();
};

} // namespace cv::oclfeat
