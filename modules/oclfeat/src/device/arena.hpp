// SPDX-License-Identifier: Apache-2.0
// The working space of a rig's cameras, in one cl_mem, so that one launch can reach all of it.
#pragma once

#include "device/context.hpp"
#include "device/view.hpp"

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

    bool isInCurrentContext() const { return context_.isCurrent(); }

private:
    void giveBack(size_t offset, size_t bytes);

    SavedContext context_;
    Buffer memory_;
    size_t capacity_ = 0;
    size_t end_ = 0;                ///< Of the last buffer in use.
    std::map<size_t, size_t> gaps_; ///< The start and length of each unused run before that.
};

} // namespace cv::oclfeat::device
