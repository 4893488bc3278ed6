// SPDX-License-Identifier: Apache-2.0
#include "runtime/kernel.hpp"

#include "runtime/device.hpp"
#include "runtime/dispatch.hpp"
#include "runtime/driver.hpp"

#include <algorithm>
#include <charconv>
#include <map>

namespace cv::oclfeat::runtime {

struct Kernel::Built {
    std::mutex mutex; ///< Held while building, and from the first argument to the enqueue.
    const char* name = nullptr;
    ocl::Program program;
    ocl::Kernel kernel;
    String failure;
    size_t maxGroup = 0;
    std::array<size_t, 3> maxGroupSides{};
};

namespace {

struct BuiltProgram {
    std::mutex mutex;
    bool tried = false;
    ocl::Program program;
    String log;
    std::map<std::string_view, Kernel::Built> kernels;
};

struct ProgramCache {
    std::mutex mutex;
    std::map<std::pair<const programs::Program*, std::string>, BuiltProgram> programs;
};

BuiltProgram& cacheEntry(const programs::Program& source, const Defines& defines)
{
    ProgramCache& cache = *perContext<ProgramCache>();
    const std::lock_guard lock(cache.mutex);
    return cache.programs[{&source, defines.options()}];
}

void buildProgram(BuiltProgram& built, const programs::Program& source, Defines defines)
{
    defines.set("HAS_FMA", currentDevice().hasFma);
    // With an empty hash OpenCV hashes the text, so its disk cache never serves an older kernel.
    const ocl::ProgramSource text("oclfeat", source.name, source.text, "");
    // Some drivers print warnings to the terminal, and conditions on macros draw them.
    built.program.create(text, defines.options() + " -w", built.log);
    built.tried = true;
}

void buildKernel(Kernel::Built& built, const BuiltProgram& program, const char* name)
{
    const DeviceInfo& device = currentDevice();
    if (!program.program.ptr() || !built.kernel.create(name, program.program)) {
        built.failure = format("the kernel %s failed to build: %s", name, program.log.c_str());
    } else if (built.kernel.localMemSize() > device.localBytes) {
        built.failure = format("the kernel %s needs %zu bytes of local memory; the device has %zu",
                               name, built.kernel.localMemSize(), device.localBytes);
    } else {
        built.program = program.program;
        built.maxGroup = std::max<size_t>(built.kernel.workGroupSize(), 1);
        built.maxGroupSides = device.maxGroupSides;
    }
    built.name = name;
}

/// With `retain`, the kernel holds a reference to each UMat until it has run.
void bind(ocl::Kernel& kernel, const Arguments& arguments, bool retain)
{
    int index = 0;
    for (const auto& [buffer, value] : arguments) {
        if (!buffer)
            index = kernel.set(index, value.data, value.size);
        else if (retain && buffer->owner.u)
            index = kernel.set(index, ocl::KernelArg::PtrReadOnly(buffer->owner));
        else
            index = kernel.set(index, &buffer->handle, sizeof buffer->handle);
        if (index < 0)
            throw Declined("OpenCL refused a kernel argument");
    }
}

} // namespace

Defines& Defines::set(const char* name, int value)
{
    std::array<char, 12> digits{};
    char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr;
    options_.append(" -D ").append(name).append("=").append(digits.data(), end);
    return *this;
}

Defines& Defines::tile(const Shape& shape, bool aligned)
{
    const bool inRegisters = shape.style == TILE_REGISTERS;
    return set("COLS", shape.cols)
        .set("ROWS", shape.rows)
        .set("IN_REGISTERS", inRegisters)
        .set("ALIGNED", inRegisters && aligned);
}

Kernel::Kernel(const programs::Program& program, const char* name, const Defines& defines)
{
    BuiltProgram& entry = cacheEntry(program, defines);
    const std::lock_guard lock(entry.mutex);
    if (!entry.tried)
        buildProgram(entry, program, defines);
    built_ = &entry.kernels[name];
    if (!built_->name)
        buildKernel(*built_, entry, name);
    if (!built_->failure.empty())
        throw Declined(built_->failure);
}

int Kernel::groupSize(int wanted) const
{
    while (static_cast<size_t>(wanted) > std::min(built_->maxGroup, built_->maxGroupSides[0]))
        wanted /= 2;
    return wanted;
}

void Kernel::launch(Size2l items, Size group, const Arguments& arguments) const
{
    std::array<size_t, 2> local{static_cast<size_t>(groupSize(group.width)),
                                static_cast<size_t>(group.height)};
    while (local[0] * local[1] > built_->maxGroup || local[1] > built_->maxGroupSides[1])
        local[1] /= 2;
    std::array<size_t, 2> global{alignSize(items.width, static_cast<int>(local[0])),
                                 alignSize(items.height, static_cast<int>(local[1]))};

    bool recycled = false;
    bool usesHostMemory = false;
    size_t bytes = 0;
    for (const Arguments::Item& item : arguments) {
        if (item.buffer && item.buffer->owner.u) {
            const UMat& owner = item.buffer->owner;
            recycled = recycled || isRecycled(owner);
            usesHostMemory = usesHostMemory || owner.u->tempUMat();
            bytes += owner.u->size;
        }
    }

    if (recycled && !usesHostMemory) {
        ocl::Kernel once(built_->name, built_->program);
        bind(once, arguments, true);
        if (!once.run_(2, global.data(), local.data(), false))
            throw Declined("OpenCL could not launch a kernel");
    } else {
        const std::lock_guard lock(built_->mutex);
        bind(built_->kernel, arguments, false);
        driver::enqueueKernel(built_->kernel, global, local);
    }

    // A UMat from Mat::getUMat is the caller's memory, free to change once the call returns.
    if (usesHostMemory)
        driver::finish();
    else
        driver::limitBacklog(bytes);
}

} // namespace cv::oclfeat::runtime
