// SPDX-License-Identifier: Apache-2.0
// The commands of one call, on this thread's queue.
#pragma once

#include "device/view.hpp"
#include "shared/completion.h"
#include "shared/list.h"

#include <vector>

namespace cv::oclfeat::device {

class Arguments;

/// Whether a call must wait for this result, because it is not a UMat or it wraps a Mat's memory.
bool isOnHost(OutputArray dst);

/// Stages take a Batch and only enqueue; the entry point that created it ends it with wait() or
/// leave(). It keeps alive whatever its commands use until that is safe to release, and its
/// destructor waits for them if an exception ends it first.
class Batch {
public:
    /// If `awaitsResults`, waits also verify that all kernels finished; see shared/completion.h.
    explicit Batch(bool awaitsResults = true) : awaitsResults_(awaitsResults) {}
    /// For a call whose result is an image, or a vector of them.
    explicit Batch(OutputArray dst) : Batch(isOnHost(dst)) {}
    Batch(const Batch&) = delete;
    Batch& operator=(const Batch&) = delete;
    virtual ~Batch();

    /// Queues a kernel, and gives it its COMPLETION_PARAMETER after the arguments.
    virtual void launch(const Kernel& kernel, const driver::Launch& range,
                        const Arguments& arguments);

    /// Queues a kernel with exactly these arguments. Its completion is the caller's to verify.
    void enqueue(const Kernel& kernel, const driver::Launch& range, const Arguments& arguments);

    /// Queues an upload; all uploads go through here. `to` must have packed rows, and as many bytes
    /// as the image.
    virtual void upload(const Mat& image, const View& to);

    /// Returns a caller's image, or its copy in pinned working space if that uploads faster.
    virtual Mat forUpload(const Mat& image);

    /// Queues a download. `to` must be allocated, and holds the pixels after the next wait.
    virtual void download(const View& from, const Mat& to);

    /// Registers a list header that is being downloaded, so that the next wait checks its sequence
    /// number. The last kernel before that wait must write one such header.
    void expect(const shared::ListHeader* header) { pending_.headers.push_back(header); }

    /// Queues a copy between views of the same size and type, which must not overlap.
    virtual void copy(const View& from, const View& to);

    /// Waits for every command so far, and throws Declined if one failed. More may follow.
    virtual void wait();

    /// Waits if an earlier kernel may still turn out to have failed. Call it before overwriting a
    /// source, which the CPU fallback would need.
    void confirmKernels()
    {
        if (pending_.hasUnconfirmedLaunch)
            wait();
    }

    /// Ends the call with its commands still running, once they no longer need host memory.
    virtual void leave();

protected:
    /// For a batch that keeps its sequence numbers in the given words.
    explicit Batch(Buffer progress) : awaitsResults_(true), progress_(std::move(progress)) {}

    /// Returns the next launch's COMPLETION_PARAMETER. Its buffer is empty unless `awaitsResults`.
    std::pair<const Buffer&, shared::Completion> nextCompletion(const driver::Launch& range);
    /// Before a wait: downloads the last sequence number, unless a list's header will have it.
    void requestCompletion();
    /// After the wait: throws Declined unless it is the right one, and forgets the commands.
    void checkCompletion();

private:
    struct Pending {
        int commands = 0;
        size_t bytes = 0;            ///< The total size of the UMats that the commands use.
        bool touchesHost = false;    ///< A command downloads, or uses a UMat that wraps a Mat.
        driver::Event lastUpload;    ///< Once this completes, every source Mat has been read.
        size_t pinnedBytes = 0;      ///< What forUpload has borrowed.
        std::vector<Mat> hostImages; ///< The sources of uploads and the targets of downloads.
        std::vector<UMat> images;    ///< UMats whose memory OpenCV would reuse on release.
        std::vector<const shared::ListHeader*> headers;
        bool hasUnconfirmedLaunch = false;
    };

    /// Registers a buffer that the next command will use.
    void use(const Buffer& buffer);

    ocl::Queue queue_ = ocl::Queue::getDefault();
    Pending pending_;
    bool awaitsResults_;
    Buffer progress_;
    unsigned firstSequence_ = 0;
    unsigned lastSequence_ = 0;
    shared::ListHeader progressCopy_{}; ///< Gets the last sequence number if no list header does.
};

} // namespace cv::oclfeat::device
