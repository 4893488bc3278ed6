// SPDX-License-Identifier: Apache-2.0
#include "device/buffer.hpp"

#include "call/dispatch.hpp"
#include "call/environment.hpp"
#include "call/pool.hpp"
#include "device/context.hpp"
#include "device/keep_alive.hpp"
#include "device/pinned.hpp"
#include "device/rig.hpp"

#include <opencv2/oclfeat/backend.hpp>

#include <algorithm>
#include <atomic>
#include <climits>
#include <cstring>
#include <list>

namespace cv::oclfeat {
namespace device {
namespace {

std::atomic<size_t> deviceBytes{0};
std::atomic<uint64> blocksMade{0};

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
    uint64 serial = ++blocksMade;
    ocl::Queue lastQueue;
};

namespace {

struct SmallestFirst {
    bool operator()(const Block& a, const Block& b) const { return a.bytes < b.bytes; }
};

using BlockPool = Pool<Block, SmallestFirst, std::mutex>;
using BlockPools = std::array<BlockPool, 3>; ///< A context's, indexed by Place.

std::shared_ptr<BlockPool::Lease> leaseBlock(size_t bytes, Place place)
{
    BlockPool& pool = perContext<BlockPools>()->at(static_cast<size_t>(place));
    return std::make_shared<BlockPool::Lease>(
        pool.lease([&](const Block& block) { return block.bytes >= bytes; },
                   [&] { return std::make_shared<Block>(bytes, place); }));
}

/// Whether the UMat is a plain cl_mem: from OpenCV's allocator, and not shared virtual memory.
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

Buffer::Buffer(std::shared_ptr<void> memory, Block& block)
    : handle_(block.memory.get()), serial_(block.serial), memory_(std::move(memory)), block_(&block)
{
}

Buffer Buffer::borrow(size_t bytes, Place place)
{
    if (place == Place::ON_DEVICE && Rig::current())
        return Rig::currentArena()->borrow(addressable(bytes));
    auto lease = leaseBlock(addressable(bytes), place);
    Block& block = **lease;
    return {std::move(lease), block};
}

Buffer Buffer::allocate(size_t bytes)
{
    const auto block = std::make_shared<Block>(bytes, Place::ON_DEVICE);
    return {block, *block};
}

Buffer Buffer::holding(const void* contents, size_t bytes)
{
    if (Rig::current())
        return Rig::current()->holding(
            {1, addressable(bytes), CV_8UC1, const_cast<void*>(contents)});
    Buffer buffer;
    buffer.memory_ = driver::allocate(bytes, contents);
    buffer.handle_ = buffer.memory_.get();
    return buffer;
}

size_t Buffer::wholeBytes() const
{
    return whole().block_->bytes;
}

void Buffer::claimFor(const ocl::Queue& queue) const
{
    if (Block* const block = whole().block_; block && block->lastQueue.ptr() != queue.ptr()) {
        block->lastQueue.finish();
        block->lastQueue = queue;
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
    const auto lease = leaseBlock(bytes, Place::PINNED);
    return matOwning({lease, (*lease)->memory.get()}, {addressable(bytes), 1}, CV_8UC1);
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
        for (const device::Place place : {device::Place::ON_DEVICE, device::Place::PINNED})
            device::perContext<device::BlockPools>()->at(static_cast<size_t>(place)).clear();
}

} // namespace cv::oclfeat
