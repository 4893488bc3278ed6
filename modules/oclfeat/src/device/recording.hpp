// SPDX-License-Identifier: Apache-2.0
// The commands that a rig's cameras have recorded, and how their launches are merged.
#pragma once

#include "device/arena.hpp"
#include "device/kernel.hpp"
#include "shared/rig.h"

#include <functional>

namespace cv::oclfeat::device {

/// One camera's commands, which keep their buffers alive.
class Recording {
public:
    using Transfer = std::function<void(Batch&)>;

    struct Pointer {
        Buffer buffer;
        size_t word; ///< Its place among the arguments.
    };

    struct Launch {
        Kernel kernel;
        driver::Launch range;
        std::vector<Transfer> before; ///< The transfers since the last launch.
        std::vector<Pointer> pointers;
        std::vector<uint64> arguments; ///< As in a record of shared/rig.h.
    };

    struct Read {
        View from;
        Mat to;
    };

    void addTransfer(Transfer transfer);
    void addLaunch(const Kernel& kernel, const driver::Launch& range, const Arguments& arguments,
                   const Arguments& completion);
    bool empty() const { return launches.empty() && after.empty() && downloads.empty(); }

    std::vector<Launch> launches;
    std::vector<Transfer> after; ///< The transfers since the last launch.
    std::vector<Read> downloads; ///< Those that follow every other command.

private:
    void keepDownloadsInPlace();
};

/// The cameras' commands as one sequence, in which each camera's keep their order.
class MergedRecordings {
public:
    explicit MergedRecordings(std::vector<Recording> recordings);

    /// Queues the commands, whose sequence numbers count from `base`. Downloads may go to other
    /// memory than their own; the returned pairs say what to copy where after the wait.
    std::vector<std::pair<Mat, Mat>> submit(Batch& batch, Arena& arena, unsigned base) const;

private:
    struct Merged {
        std::vector<const Recording::Launch*> cameras;
        std::vector<const Buffer*> buffers; ///< For each pointer, the working space that it is in.
        std::vector<const Buffer*> images;  ///< The callers' UMats.
        shared::RigLaunch records;
        unsigned groups;
        double operations;
    };

    bool append(Merged& merged, const Recording::Launch& launch);

    std::vector<Recording> recordings_;
    std::vector<Merged> launches_;
    std::vector<uint64> table_;
    double mostOperations_;
    const Buffer none_;
};

} // namespace cv::oclfeat::device
