// SPDX-License-Identifier: Apache-2.0
// Working space that is kept between calls, and that each call leases for itself.
#pragma once

#include "call/fork.hpp"

#include <algorithm>
#include <exception>
#include <list>
#include <memory>

namespace cv::oclfeat {

/// Leaves the most recently used space first.
struct MostRecentFirst {
    template <typename Space>
    bool operator()(const Space& /*idle*/, const Space& /*returned*/) const
    {
        return false;
    }
};

/// The idle spaces of one kind, in the order of `Precedes`. There are never more than were once
/// leased together, plus the spares. A pool of device memory may take a plain mutex, which is
/// faster, since a forked child that has lost the driver never leases from it.
template <typename Space, typename Precedes = MostRecentFirst, typename Mutex = StateMutex>
class Pool {
    using Spaces = std::list<std::shared_ptr<Space>>;

    struct Idle {
        Mutex mutex;
        Spaces spaces;
    };

public:
    /// The sole use of a space, which goes back to the pool at the lease's end. If an exception
    /// ends the lease, the space is dropped instead: a driver that allocates lazily may have just
    /// failed to provide its memory. A lease may outlive its pool.
    class Lease {
    public:
        Lease(Lease&&) noexcept = default;
        Lease& operator=(Lease&&) = delete;

        ~Lease()
        {
            const bool mayHang = !std::is_same_v<Mutex, StateMutex> && isDriverLost();
            if (own_.empty() || mayHang || std::uncaught_exceptions() > 0)
                return;
            const std::lock_guard lock(idle_->mutex);
            Spaces& spaces = idle_->spaces;
            const auto precedes = [&](const auto& other) { return Precedes()(*other, **this); };
            spaces.splice(std::find_if_not(spaces.begin(), spaces.end(), precedes), own_);
        }

        Space& operator*() const { return *own_.front(); }
        Space* operator->() const { return own_.front().get(); }

        /// Keeps the space alive, but does not keep another call from leasing it.
        const std::shared_ptr<Space>& share() const { return own_.front(); }

    private:
        friend Pool;
        explicit Lease(std::shared_ptr<Idle> idle) : idle_(std::move(idle)) {}

        std::shared_ptr<Idle> idle_;
        Spaces own_; ///< A list of one, so that giving it back cannot fail.
    };

    /// Leases the first idle space that `fits`. If none does, `make` must return a shared_ptr to a
    /// new one, and the last idle space is freed if there are more than `spares`.
    template <typename Fits, typename Make>
    Lease lease(const Fits& fits, const Make& make, size_t spares = 0)
    {
        Lease lease(idle_);
        Spaces evicted; // Freed outside the lock, since that may wait for the driver.
        {
            const std::lock_guard lock(idle_->mutex);
            Spaces& spaces = idle_->spaces;
            const auto found = std::find_if(spaces.begin(), spaces.end(),
                                            [&](const auto& space) { return fits(*space); });
            if (found != spaces.end())
                lease.own_.splice(lease.own_.end(), spaces, found);
            else if (spaces.size() > spares)
                evicted.splice(evicted.end(), spaces, std::prev(spaces.end()));
        }
        evicted.clear();
        if (lease.own_.empty())
            lease.own_.push_back(make());
        return lease;
    }

    /// Frees the idle spaces.
    void clear()
    {
        Spaces evicted;
        const std::lock_guard lock(idle_->mutex);
        evicted.swap(idle_->spaces);
    }

private:
    std::shared_ptr<Idle> idle_ = std::make_shared<Idle>();
};

} // namespace cv::oclfeat
