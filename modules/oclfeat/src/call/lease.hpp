// SPDX-License-Identifier: Apache-2.0
// Working space that an object keeps between calls, and that each call has to itself.
#pragma once

#include "call/fork.hpp"

#include <list>

namespace cv::oclfeat {

/// There are never more than were once in use together.
template <typename Space>
struct IdleSpaces {
    StateMutex mutex;
    std::list<Space> spaces; ///< The most recently used first.
};

/// Takes an idle space or makes one, and gives it back at its end.
template <typename Space>
class Lease {
public:
    explicit Lease(IdleSpaces<Space>& idle) : idle_(idle)
    {
        const std::lock_guard lock(idle_.mutex);
        if (idle_.spaces.empty())
            own_.emplace_back();
        else
            own_.splice(own_.begin(), idle_.spaces, idle_.spaces.begin());
    }
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;

    ~Lease()
    {
        const std::lock_guard lock(idle_.mutex);
        idle_.spaces.splice(idle_.spaces.begin(), own_);
    }

    Space& space() { return own_.front(); }

private:
    IdleSpaces<Space>& idle_;
    std::list<Space> own_; ///< A list of one, so that giving it back cannot fail.
};

} // namespace cv::oclfeat
