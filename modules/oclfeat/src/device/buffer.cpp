// SPDX-License-Identifier: Apache-2.0
#include "device/buffer.hpp"

#include "call/dispatch.hpp"
#include "call/environment.hpp"
#include "device/context.hpp"
#include "device/keep_alive.hpp"
#include "device/pinned.hpp"

#include <opencv2/oclfeat/backend.hpp>

#include <algorithm>
#include <atomic>
#include <climits>
#include <cstring>
#include <exception>
#include <list>

namespace cv::oclfeat {
namespace device {
namespace {

std::atomic<size_t> deviceBytes{0};

driver::Memory allocateAt(Place place, size_t bytes)
{
    return place == Place::PINNED     ? driver::allocatePinned(bytes)
           : place == Place::PROGRESS ? driver::allocate(bytes, std::vector<uchar>(bytes).data())
                                      : driver::allocate(bytes);
}

} // namespace

struct Block {
    Block(size_t size, Place where) : memory(allocateAt(where, size)), bytes(size), place(where)
    {
        deviceBytes += place == Place::ON_DEVICE ? bytes : 0;
    }
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;
    ~Block() { deviceBytes -= place == Place::ON_DEVICE ? bytes : 0; }

    driver::Memory memory;
    size_t bytes;
    Place place;
    ocl::Queue lastQueue;
};

namespace {

/// Idle blocks. There are never more than were once in use together.
class Pool {
public:
    /// A list of one block, so that giving it back cannot fail.
    std::list<Block> take(size_t bytes, Place place)
    {
        std::list<Block> taken;
        {
            const std::lock_guard lock(mutex_);
            std::list<Block>& idle = idleAt(place);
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
        return taken;
    }

    void giveBack(std::list<Block>& taken)
    {
        const std::lock_guard lock(mutex_);
        idleAt(taken.front().place).merge(taken, [](const Block& a, const Block& b) {
            return a.bytes < b.bytes;
        });
    }

    void clear()
    {
        const std::lock_guard lock(mutex_);
        for (const Place place : {Place::ON_DEVICE, Place::PINNED})
            idleAt(place).clear();
    }

private:
    std::list<Block>& idleAt(Place place) { return idle_[static_cast<size_t>(place)]; }

    std::mutex mutex_;
    std::array<std::list<Block>, 3> idle_; ///< By place, smallest first.
};

struct Loan {
    Loan(size_t bytes, Place place) : pool(perContext<Pool>()), block(pool->take(bytes, place)) {}
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan()
    {
        // Not after a failure: a driver that allocates lazily may have just failed to.
        if (std::uncaught_exceptions() == 0 && !isDriverLost())
            pool->giveBack(block);
    }

    std::shared_ptr<Pool> pool;
    std::list<Block> block;
};

/// Not if another allocator made it, or OpenCV's may have made it in shared virtual memory.
bool hasBufferObject(const UMat& image)
{
    const bool isShared = ocl::Context::getDefault().useSVM() &&
                          ((image.usageFlags & USAGE_ALLOCATE_SHARED_MEMORY) != 0 ||
                           !environmentValue("OPENCV_OPENCL_SVM_FORCE_UMAT_USAGE").empty());
    return image.u->handle && image.u->currAllocator == ocl::getOpenCLAllocator() && !isShared;
}

struct Constants {
    std::mutex mutex;
    std::list<std::pair<std::vector<float>, Buffer>> latest;
};

} // namespace

Buffer::Buffer(const UMat& image, AccessFlag access) : owner_(image)
{
    addressable(image.u->size);
    if (!hasBufferObject(image))
        throw Declined(
            "a UMat has no OpenCL buffer: it was made while OpenCL was off, by another "
            "allocator or in shared virtual memory, or the device could not allocate it");
    if (driver::contextOf(image.u->handle) != currentContext())
        CV_Error(Error::StsBadArg, "oclfeat: a UMat belongs to another OpenCL context; bind that "
                                   "context, or copy the image through a Mat");
    if (image.u->refcount > 0)
        throw Declined("a Mat from getMat() still maps a UMat; release it first");
    handle_ = image.handle(access);
}

bool Buffer::takes(const UMat& image)
{
    return image.u->size <= INT_MAX && hasBufferObject(image) && image.u->refcount == 0 &&
           driver::contextOf(image.u->handle) == currentContext();
}

Buffer Buffer::borrow(size_t bytes, Place place)
{
    const auto loan = std::make_shared<Loan>(addressable(bytes), place);
    Block& block = loan->block.front();
    Buffer buffer(driver::Memory(loan, block.memory.get()));
    buffer.block_ = &block;
    return buffer;
}

void Buffer::claimFor(const ocl::Queue& queue) const
{
    if (block_ && block_->lastQueue.ptr() != queue.ptr()) {
        block_->lastQueue.finish();
        block_->lastQueue = queue;
    }
}

int addressable(uint64 bytes)
{
    if (bytes > INT_MAX)
        throw Declined("an image's buffer is larger than the 2 GiB that kernels address");
    return static_cast<int>(bytes);
}

Mat borrowPinned(size_t bytes)
{
    const auto loan = std::make_shared<Loan>(bytes, Place::PINNED);
    return matOwning({loan, loan->block.front().memory.get()}, {addressable(bytes), 1}, CV_8UC1);
}

Buffer constantBuffer(const std::vector<float>& values)
{
    constexpr size_t kept = 16;
    Constants& constants = *perContext<Constants>();
    const std::lock_guard lock(constants.mutex);
    auto& latest = constants.latest;
    const auto found = std::find_if(latest.begin(), latest.end(), [&](const auto& entry) {
        return entry.first.size() == values.size() &&
               std::memcmp(entry.first.data(), values.data(), values.size() * sizeof(float)) == 0;
    });
    if (found != latest.end())
        latest.splice(latest.begin(), latest, found);
    else
        latest.emplace_front(values, Buffer::holding(values));
    if (latest.size() > kept)
        latest.pop_back();
    return latest.front().second;
}

} // namespace device

size_t scratchBytes()
{
    return device::deviceBytes;
}

void releaseScratch()
{
    if (isDriverLost())
        return;
    device::releaseEnded();
    if (device::hasContext())
        device::perContext<device::Pool>()->clear();
}

} // namespace cv::oclfeat
