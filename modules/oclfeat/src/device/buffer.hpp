// SPDX-License-Identifier: Apache-2.0
// Memory that the device reads and writes.
#pragma once

#include "device/driver.hpp"

#include <vector>

namespace cv::oclfeat::device {

enum class Place {
    ON_DEVICE,
    PINNED, ///< Only for borrowPinned.
    /// On the device, for a Batch's few bytes, which start as zeros. These are neither counted nor
    /// released as scratch.
    PROGRESS
};

struct Block;

/// Owns a share of a cl_mem, or nothing. It may be let go as soon as its last command is queued:
/// the Batch sees to the rest.
class Buffer {
public:
    Buffer() = default;

    /// A UMat's memory. Declines one that kernels cannot use, and refuses one of another context.
    Buffer(const UMat& image, AccessFlag access);

    /// Whether the constructor takes this UMat.
    static bool takes(const UMat& image);

    /// Uninitialised working space. It comes from a pool of the context's, and goes back there,
    /// because allocating is slow.
    static Buffer borrow(size_t bytes, Place place = Place::ON_DEVICE);

    /// A copy of the values, for kernels to read.
    template <typename T>
    static Buffer holding(const std::vector<T>& values)
    {
        return Buffer(driver::allocate(values.size() * sizeof(T), values.data()));
    }

    /// The cl_mem. Kernels are bound to its address.
    void* const& handle() const { return handle_; }

    /// Empty unless the memory is a UMat's.
    const UMat& owner() const { return owner_; }

    /// Readies working space for a command. It serves one queue at a time, so this waits for the
    /// one before if that was another.
    void claimFor(const ocl::Queue& queue) const;

private:
    explicit Buffer(driver::Memory memory) : handle_(memory.get()), memory_(std::move(memory)) {}

    void* handle_ = nullptr;
    UMat owner_;
    std::shared_ptr<void> memory_;
    Block* block_ = nullptr; ///< Kept alive by memory_; null unless this is working space.
};

/// Declines a buffer that kernels, which address with 32 bits, cannot reach the end of.
int addressable(uint64 bytes);

/// A row of page-locked bytes from the context's pool.
Mat borrowPinned(size_t bytes);

/// Buffer::holding. The latest few are kept, so a repeated call uploads nothing.
Buffer constantBuffer(const std::vector<float>& values);

} // namespace cv::oclfeat::device
