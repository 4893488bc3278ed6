// SPDX-License-Identifier: Apache-2.0
// The working space of a rig's cameras, in one cl_mem, so that one launch can reach all of it.
#pragma once

#include "device/batch.hpp"
#include "device/context.hpp"

#include <map>

namespace cv::oclfeat::device {

/// Hands out places first and gets its memory later, when their total is known. It and its buffers
/// are for one thread at a time.
class Arena : public std::enable_shared_from_this<Arena> {
public:
    /// Returns an uninitialised buffer, which keeps the arena alive. It needs fit() before its use.
    Buffer borrow(size_t bytes);

    /// Whether the memory holds every buffer, and is not far too large.
    bool fits() const { return end_ <= capacity_ && end_ >= capacity_ / 4; }

    /// Makes fits() true. If that moves the contents it waits, so that a failure loses none.
    void fit();

    /// Returns a buffer with a table of shared/rig.h. It uploads none of the last two again,
    /// between which a steady rig alternates.
    Buffer tableWith(Batch& batch, const std::vector<uint64>& words);

    /// Returns a row of at least so many pinned bytes, which the next call reuses.
    Mat pinned(size_t bytes);

    bool isInCurrentContext() const { return context_.isCurrent(); }

private:
    void giveBack(size_t offset, size_t bytes);

    SavedContext context_;
    Buffer memory_;
    size_t capacity_ = 0;
    size_t end_ = 0;                      ///< Of the last buffer in use.
    std::map<size_t, size_t> gaps_;       ///< The start and length of each unused run before that.
    std::shared_ptr<Buffer> tableMemory_; ///< A half for each of the tables.
    size_t tableBytes_ = 0;
    std::array<std::vector<uint64>, 2> tables_;
    size_t lastTable_ = 0;
    Mat pinned_;
};

} // namespace cv::oclfeat::device
