// SPDX-License-Identifier: Apache-2.0
// The commands of one call, on this thread's queue.
#pragma once

#include "device/view.hpp"
#include "shared/completion.h"
#include "shared/list.h"

#include <vector>

namespace cv::oclfeat::device {

/// Whether a call must wait for this result, which is no UMat, or is a view of a Mat.
bool isOnHost(OutputArray dst);

/// Stages take a Batch and only enqueue; the entry point that made it ends it with wait() or
/// leave(). It holds whatever its commands use until that is safe to let go, and waits for them if
/// an exception ends it first.
class Batch {
public:
    /// One that will wait for results also learns whether its kernels finished; see
    /// shared/completion.h.
    explicit Batch(bool awaitsResults = true) : awaitsResults_(awaitsResults) {}
    /// For a call whose result is an image, or a vector of them.
    explicit Batch(OutputArray dst) : Batch(isOnHost(dst)) {}
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;
    ~Batch();

    /// Readies a buffer for a launch that follows.
    void use(const Buffer& buffer);
    /// The next launch's COMPLETION_PARAMETER. The buffer is empty unless this batch awaits
    /// results.
    std::pair<const Buffer&, shared::Completion> nextCompletion(unsigned groups);
    void launch(const ocl::Kernel& kernel, const driver::Launch& range);

    /// The one way to the device. `to` has packed rows, and as many bytes as the image.
    void upload(const Mat& image, const View& to);

    /// `to` has room for the pixels, and holds them once the batch has ended.
    void download(const View& from, const Mat& to);

    /// A list's header will be at this place on the host by the next wait, which checks its
    /// sequence number. The last kernel before that wait must write one such header.
    void expect(const shared::ListHeader* header) { pending_.headers.push_back(header); }

    /// The two have one size and type, and do not overlap.
    void copy(const View& from, const View& to);

    /// Waits for every command so far, and reports a failure. More may follow.
    void wait();

    /// Before a command that overwrites a source, which a fallback would need: waits if a kernel
    /// may yet turn out to have failed.
    void confirmKernels()
    {
        if (pending_.hasUnconfirmedLaunch)
            wait();
    }

    /// Ends a call and leaves its commands running, as soon as they have no more use for the
    /// caller's host memory.
    void leave();

private:
    struct Pending {
        int commands = 0;
        size_t bytes = 0;         ///< Of the UMats that they use.
        bool touchesHost = false; ///< They write for the host, or use a UMat that is a view of one.
        driver::Event lastUpload; ///< After it, every Mat has been read.
        std::vector<Mat> hostImages; ///< The ends of transfers.
        std::vector<UMat> images;    ///< Those whose memory OpenCV would reuse at once.
        std::vector<const shared::ListHeader*> headers;
        bool hasUnconfirmedLaunch = false;
    };

    void checkCompletion() const;

    ocl::Queue queue_ = ocl::Queue::getDefault();
    Pending pending_;
    bool awaitsResults_;
    Buffer progress_;
    unsigned firstSequence_ = 0;
    unsigned lastSequence_ = 0;
    shared::ListHeader progressCopy_{}; ///< For the last sequence number, if no list brings it.
};

} // namespace cv::oclfeat::device
