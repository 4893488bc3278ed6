// SPDX-License-Identifier: Apache-2.0
// Builds kernels, once per context and variant, and launches them.
#pragma once

#include "device/list.hpp"
#include "device/programs.hpp"
#include "shared/group.h"

#include <opencv2/oclfeat/tuning.hpp>

#include <array>
#include <string>
#include <type_traits>

namespace cv::oclfeat::device {

/// The integer macros that select a program's variant: those that it declares with PARAMETER. Each
/// distinct set is compiled, so image sizes, weights and thresholds do not belong here.
class Defines {
public:
    /// `name` must be a string literal, since it is stored and compared by address.
    Defines& set(const char* name, int value)
    {
        CV_Assert(count_ < CAPACITY);
        names_[count_] = name;
        values_[count_++] = value;
        return *this;
    }

    /// Sets SRC_DEPTH and SRC_CN from an image type.
    Defines& source(int type)
    {
        return set("SRC_DEPTH", CV_MAT_DEPTH(type)).set("SRC_CN", CV_MAT_CN(type));
    }
    /// Sets COLS, ROWS, IN_REGISTERS and ALIGNED, for lib/tile.cl.
    Defines& tile(const Shape& shape, bool aligned);

    /// Returns the macros as compiler options.
    std::string options() const;
    bool operator<(const Defines& other) const;

private:
    // Fixed arrays instead of a string, since every launch builds a Defines and looks it up.
    static constexpr size_t CAPACITY = 32;
    std::array<const char*, CAPACITY> names_{};
    std::array<int, CAPACITY> values_{};
    size_t count_ = 0;
};

/// A by-value kernel argument whose size is known only at run time.
struct Bytes {
    const void* data;
    size_t size;
};

/// References to a kernel's arguments, all but its COMPLETION_PARAMETER. Nothing is copied.
class Arguments {
public:
    struct Item {
        const Buffer* buffer; ///< Null for a by-value argument.
        Bytes value;
    };

    template <typename... Args>
    explicit Arguments(const Args&... args)
    {
        static_assert(2 * sizeof...(Args) <= CAPACITY);
        (add(args), ...);
    }
    const Item* begin() const { return items_.data(); }
    const Item* end() const { return items_.data() + count_; }

    void add(const Buffer& buffer) { items_[count_++] = {&buffer, {}}; }
    void add(const Bytes& bytes) { items_[count_++] = {nullptr, bytes}; }
    void add(const View& view)
    {
        add(view.buffer);
        add(view.layout);
    }
    template <typename Entry>
    void add(const List<Entry>& list)
    {
        add(list.buffer());
    }
    template <typename T>
    void add(const T& value)
    {
        static_assert(std::is_trivially_copyable_v<T> && sizeof(T) % 4 == 0 && alignof(T) <= 8);
        static_assert(!std::is_same_v<T, double> && !std::is_pointer_v<T>);
        add(Bytes{&value, sizeof value});
    }

private:
    static constexpr size_t CAPACITY = 32;

    std::array<Item, CAPACITY> items_;
    size_t count_ = 0;
};

class Kernel {
public:
    /// Declines if the program does not build or does not fit the device.
    Kernel(const programs::Program& program, const char* name, const Defines& defines = {});

    /// Sets a rough bound on the operations per work-item, so that a long launch is split into
    /// pieces. The kernel must then find its work from its global ids and the global offset.
    Kernel& costing(double operationsEach)
    {
        operationsEach_ = operationsEach;
        return *this;
    }

    /// Repeats each launch for the planes of a stack, which get_global_id(2) numbers.
    Kernel& over(int planes)
    {
        planes_ = planes;
        return *this;
    }

    /// Returns the largest 1D group size that the kernel allows: `wanted`, halved until it fits.
    int groupSize(int wanted = shared::MAX_GROUP) const;

    /// Like groupSize, but returns 1 on a device with ListTraits::hasSerialGroups. Use it for a
    /// kernel that can share its work among any number of work-items.
    int parallelGroupSize(int wanted = shared::MAX_GROUP) const;

    /// Whether runTiles can use the shape's group size without shrinking it.
    bool takesGroupOf(const Shape& shape) const;

    /// Launches one work-item per tile of `area`, rounded up to whole groups.
    template <typename... Args>
    void runTiles(Batch& batch, Size area, const Shape& shape, const Args&... args) const
    {
        launch(batch, {divUp(area.width, shape.cols), divUp(area.height, shape.rows)},
               groupOf(shape), Arguments(args...));
    }

    /// Launches one-dimensional groups. `size` must come from groupSize().
    template <typename... Args>
    void runGroups(Batch& batch, int groups, int size, const Args&... args) const
    {
        launch(batch, {int64{groups} * size, 1}, {size, 1}, Arguments(args...));
    }

    /// Launches at least `items` work-items in one dimension.
    template <typename... Args>
    void runItems(Batch& batch, int items, const Args&... args) const
    {
        launch(batch, {items, 1}, {groupSize(shared::MAX_GROUP / 2), 1}, Arguments(args...));
    }

    // For Batch and Rig.
    void enqueue(const ocl::Queue& queue, const driver::Launch& range, const Arguments& arguments,
                 const Arguments& completion) const;
    double operationsIn(const driver::Launch& range) const
    {
        return operationsEach_ * static_cast<double>(range.items());
    }
    bool operator==(const Kernel& other) const { return built_ == other.built_; }

    struct Built;

private:
    Size groupOf(const Shape& shape) const;

    void launch(Batch& batch, Size2l items, Size group, const Arguments& arguments) const;

    Built* built_; ///< Owned by the context.
    double operationsEach_ = 0;
    int planes_ = 1;
};

} // namespace cv::oclfeat::device
