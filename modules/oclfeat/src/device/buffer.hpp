// SPDX-License-Identifier: Apache-2.0
// Memory that the device reads and writes.
#pragma once

#include "device/driver.hpp"

#include <vector>

namespace cv::oclfeat {
namespace device {
class Batch;
class Buffer;
class Defines;
class Kernel;
struct View;
} // namespace device

// Every stage is written in these five types.
using device::Batch, device::Buffer, device::Defines, device::Kernel, device::View;
} // namespace cv::oclfeat

namespace cv::oclfeat::device {

enum class Place {
    ON_DEVICE,
    PINNED, ///< Only for borrowPinned.
    /// Device memory for a Batch's progress words: zeroed, and not counted or released as scratch.
    PROGRESS
};

struct Block;

/// A shared reference to a cl_mem, which may be empty. It can be dropped as soon as its last
/// command is queued, because the Batch keeps the memory alive where that is needed.
class Buffer {
public:
    Buffer() = default;

    /// Wraps a UMat. Declines one that kernels cannot use; one from another context is an error.
    Buffer(const UMat& image, AccessFlag access);

    /// The part of `whole` from `offset` on. It follows `whole` if that is given other memory.
    Buffer(std::shared_ptr<const Buffer> whole, size_t offset)
        : whole_(std::move(whole)), offset_(offset)
    {
    }

    /// Whether the constructor would accept this UMat.
    static bool takes(const UMat& image);

    /// Returns uninitialised working space from the context's pool, since allocating is slow, or
    /// from the arena of this thread's Rig.
    static Buffer borrow(size_t bytes, Place place = Place::ON_DEVICE);

    /// Returns working space of any size, which no pool keeps.
    static Buffer allocate(size_t bytes);

    /// Returns a new buffer with a copy of the values, for kernels to read.
    template <typename T>
    static Buffer holding(const std::vector<T>& values)
    {
        return holding(values.data(), values.size() * sizeof(T));
    }

    bool empty() const { return !handle_ && !whole_; }
    /// Returns the cl_mem by reference, because kernel arguments are set from its address.
    void* const& handle() const { return whole().handle_; }
    /// Where it starts in the cl_mem, in bytes. Only a Rig's launches take one that is not 0.
    size_t offset() const { return offset_; }
    /// A number that no other working space's cl_mem has had; 0 for any other buffer.
    const uint64& serial() const { return whole().serial_; }
    /// The size of the cl_mem; only for working space.
    size_t wholeBytes() const;
    /// Whether both are in one cl_mem.
    bool liesWith(const Buffer& other) const
    {
        return whole_ == other.whole_ && handle_ == other.handle_;
    }

    /// Returns the UMat that owns the memory, or an empty UMat if there is none.
    const UMat& owner() const { return owner_; }

    /// Prepares working space for a command on `queue`. If another queue used it last, this waits
    /// for that queue to finish.
    void claimFor(const ocl::Queue& queue) const;

private:
    Buffer(std::shared_ptr<void> memory, Block& block);
    static Buffer holding(const void* contents, size_t bytes);
    const Buffer& whole() const { return whole_ ? *whole_ : *this; }

    void* handle_ = nullptr;
    uint64 serial_ = 0;
    UMat owner_;
    std::shared_ptr<void> memory_;
    Block* block_ = nullptr; ///< Kept alive by memory_; null unless this is working space.
    std::shared_ptr<const Buffer> whole_; ///< If this is a part, the members above are unused.
    size_t offset_ = 0;
};

/// Returns `bytes` as an int. Declines a size that kernels cannot address with 32 bits.
int addressable(uint64 bytes);

/// Returns one row of page-locked host bytes from the context's pool.
Mat borrowPinned(size_t bytes);

/// Like Buffer::holding, but caches the latest few, so that a repeated call uploads nothing.
Buffer constantBuffer(const std::vector<float>& values);

} // namespace cv::oclfeat::device
