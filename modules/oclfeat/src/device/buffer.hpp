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

    /// Whether the constructor would accept this UMat.
    static bool takes(const UMat& image);

    /// Returns uninitialised working space from the context's pool, since allocating is slow.
    static Buffer borrow(size_t bytes, Place place = Place::ON_DEVICE);

    /// Returns a new buffer with a copy of the values, for kernels to read.
    template <typename T>
    static Buffer holding(const std::vector<T>& values)
    {
        return Buffer(driver::allocate(values.size() * sizeof(T), values.data()));
    }

    /// Returns the cl_mem by reference, because kernel arguments are set from its address.
    void* const& handle() const { return handle_; }
    /// A number that no other working space has had; 0 for any other buffer.
    const uint64& serial() const { return serial_; }

    /// Returns the UMat that owns the memory, or an empty UMat if there is none.
    const UMat& owner() const { return owner_; }

    /// Prepares working space for a command on `queue`. If another queue used it last, this waits
    /// for that queue to finish.
    void claimFor(const ocl::Queue& queue) const;

private:
    explicit Buffer(driver::Memory memory) : handle_(memory.get()), memory_(std::move(memory)) {}

    void* handle_ = nullptr;
    uint64 serial_ = 0;
    UMat owner_;
    std::shared_ptr<void> memory_;
    Block* block_ = nullptr; ///< Kept alive by memory_; null unless this is working space.
};

/// Returns `bytes` as an int. Declines a size that kernels cannot address with 32 bits.
int addressable(uint64 bytes);

/// Returns one row of page-locked host bytes from the context's pool.
Mat borrowPinned(size_t bytes);

/// Like Buffer::holding, but caches the latest few, so that a repeated call uploads nothing.
Buffer constantBuffer(const std::vector<float>& values);

} // namespace cv::oclfeat::device
