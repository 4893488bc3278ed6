// SPDX-License-Identifier: Apache-2.0
#include "device/buffer.hpp"

#include "device/context.hpp"
#include "device/keep_alive.hpp"

#include <opencv2/oclfeat/backend.hpp>

#include <algorithm>
#include <atomic>
#include <exception>
#include <list>

namespace cv::oclfeat {
namespace device {
namespace {

std::atomic<size_t> deviceBytes{0};

struct Block {
    Block(size_t size, Scratch::Place where)
        : memory(where == Scratch::ON_DEVICE ? driver::allocate(size)
                                             : driver::allocatePinned(size)),
          bytes(size), place(where)
    {
        deviceBytes += place == Scratch::ON_DEVICE ? bytes : 0;
    }
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;
    ~Block() { deviceBytes -= place == Scratch::ON_DEVICE ? bytes : 0; }

    std::shared_ptr<void> memory;
    size_t bytes;
    Scratch::Place place;
    ocl::Queue lastQueue;
};

/// Idle blocks. There are never more than were once in use together.
class Pool {
public:
    /// A list of one block, so that giving it back cannot fail.
    std::list<Block> take(size_t bytes, Scratch::Place place)
    {
        std::list<Block> taken;
        {
            const std::lock_guard lock(mutex_);
            std::list<Block>& idle = idle_[place];
            auto block = std::find_if(idle.begin(), idle.end(),
                                      [&](const Block& other) { return other.bytes >= bytes; });
            if (block == idle.end() && !idle.empty())
                --block; // The largest is replaced.
            if (block != idle.end())
                taken.splice(taken.end(), idle, block);
        }
        if (taken.empty() || taken.front().bytes < bytes) {
            taken.clear();
            taken.emplace_back(bytes, place);
        }
        ocl::Queue& last = taken.front().lastQueue;
        if (const ocl::Queue& current = ocl::Queue::getDefault(); last.ptr() != current.ptr()) {
            last.finish();
            last = current;
        }
        return taken;
    }

    void giveBack(std::list<Block>& taken)
    {
        const std::lock_guard lock(mutex_);
        idle_[taken.front().place].merge(
            taken, [](const Block& a, const Block& b) { return a.bytes < b.bytes; });
    }

    void clear()
    {
        const std::lock_guard lock(mutex_);
        for (std::list<Block>& idle : idle_)
            idle.clear();
    }

private:
    std::mutex mutex_;
    std::array<std::list<Block>, 2> idle_; ///< By place, smallest first.
};

struct Loan {
    Loan(size_t bytes, Scratch::Place place)
        : pool(perContext<Pool>()), block(pool->take(bytes, place))
    {
    }
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan()
    {
        if (std::uncaught_exceptions() == 0)
            pool->giveBack(block);
        else // Nor is it kept: a driver that allocates lazily may have just failed to.
            abandonQueuedWork();
    }

    std::shared_ptr<Pool> pool;
    std::list<Block> block;
};

struct Constants {
    std::mutex mutex;
    std::list<std::pair<std::vector<float>, driver::Memory>> latest;
};

} // namespace

Scratch::Scratch(size_t bytes, Place place) : bytes_(addressable(bytes))
{
    const auto loan = std::make_shared<Loan>(bytes, place);
    memory_ = {loan, loan->block.front().memory.get()};
}

View Scratch::image(Size size, int type, size_t offset) const
{
    CV_Assert(offset + imageBytes(size, type) <= bytes_);
    const auto step = static_cast<int>(alignedStep(size.width, type));
    return {buffer(),
            {static_cast<int>(offset), step, size.width, size.height, 0, 0, BORDER_CONSTANT},
            type};
}

size_t imageBytes(Size size, int type)
{
    return alignedStep(size.width, type) * size.height;
}

driver::Memory constantBuffer(const std::vector<float>& values)
{
    constexpr size_t kept = 16;
    Constants& constants = *perContext<Constants>();
    const std::lock_guard lock(constants.mutex);
    auto& latest = constants.latest;
    const auto found = std::find_if(latest.begin(), latest.end(),
                                    [&](const auto& entry) { return entry.first == values; });
    if (found != latest.end())
        latest.splice(latest.begin(), latest, found);
    else
        latest.emplace_front(values,
                             driver::allocate(values.size() * sizeof(float), values.data()));
    if (latest.size() > kept)
        latest.pop_back();
    return latest.front().second;
}

void abandonQueuedWork() noexcept
{
    try {
        driver::finish();
    } catch (const std::exception&) {
        // A queue that fails to finish runs nothing more, and the first error is on its way up.
    }
}

} // namespace device

size_t scratchBytes()
{
    return device::deviceBytes;
}

void releaseScratch()
{
    device::releaseEnded();
    if (device::hasContext())
        device::perContext<device::Pool>()->clear();
}

} // namespace cv::oclfeat
