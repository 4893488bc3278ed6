// SPDX-License-Identifier: Apache-2.0
#include "device/kernel.hpp"

#include "call/dispatch.hpp"
#include "call/environment.hpp"
#include "call/whole_file.hpp"
#include "device/rig.hpp"
#include "device/tuning.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <map>

namespace cv::oclfeat::device {

struct Kernel::Built {
    std::mutex mutex; ///< Held from the first argument to the enqueue.
    std::atomic<bool> tried{false};
    ocl::Kernel kernel;
    String failure;
    std::vector<std::string> bound; ///< Each argument's last bytes; empty if it must be set again.
    size_t maxGroup = 0;
    // These two are cached to save each launch their lookups.
    const DeviceInfo* device = nullptr;
    void* placeholder = nullptr;
};

namespace {

/// The progress buffer of every launch that has none. No kernel writes to it.
struct Placeholder {
    driver::Memory memory = driver::allocate(shared::PROGRESS_WORDS * sizeof(unsigned));
};

struct BuiltProgram {
    std::mutex mutex;
    bool tried = false;
    ocl::Program program;
    String log;
    std::map<std::string_view, Kernel::Built> kernels; ///< Guarded by the cache's mutex.
};

struct ProgramCache {
    std::mutex mutex;
    /// By program, and by whether it is built for a rig.
    std::map<std::pair<const programs::Program*, bool>, std::map<Defines, BuiltProgram>> programs;
};

/// Writes the program and its options to a file in OPENCV_OCLFEAT_DUMP_DIR, if that is set.
void dump(const char* name, const String& text, const String& options)
{
    const String folder = environmentValue("OPENCV_OCLFEAT_DUMP_DIR");
    if (folder.empty())
        return;
    WholeFile(folder + format("/%s-%zx.cl", name, std::hash<String>()(options)))
        .write("//" + options + '\n' + text)
        .commit();
}

void buildProgram(BuiltProgram& built, const programs::Program& source, Defines defines)
{
    const DeviceInfo& device = currentDevice();
    defines.set("HAS_FMA", device.hasFma)
        .set("IS_MESA_GPU", device.isMesaGpu)
        .set("IS_LLVMPIPE", device.isLlvmpipe)
        .set("CUDA_ARCH", device.cudaArch)
        .set("IN_RIG", Rig::current() != nullptr);
    const String code = Rig::current() ? programs::forRig(source.text) : source.text;
    dump(source.name, code, defines.options());
    // With an empty hash OpenCV hashes the text, so its disk cache never serves an older kernel.
    const ocl::ProgramSource text("oclfeat", source.name, code, "");
    // Some drivers print warnings to the terminal, and conditions on macros trigger warnings.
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
        built.maxGroup = std::max<size_t>(built.kernel.workGroupSize(), 1);
        built.device = &device;
        built.placeholder = perContext<Placeholder>()->memory.get();
    }
    built.tried = true;
}

struct BoundBuffer {
    void* handle;
    uint64 serial;
};

/// Sets the arguments from `index` on, and returns the next index. It skips those that the last
/// launch had too. Buffers are compared by serial number, since a new one may reuse an old handle.
int bind(Kernel::Built& built, int index, const Arguments& arguments, BoundBuffer ifAbsent)
{
    for (const auto& [buffer, given] : arguments) {
        const auto [handle, serial] =
            buffer && !buffer->empty() ? BoundBuffer{buffer->handle(), buffer->serial()} : ifAbsent;
        const Bytes value = buffer ? Bytes{&handle, sizeof handle} : given;
        const Bytes key = buffer ? Bytes{&serial, sizeof serial} : given;
        const std::string_view bytes(static_cast<const char*>(key.data), key.size);
        if (built.bound.size() == static_cast<size_t>(index))
            built.bound.emplace_back();
        const bool isUnknown = buffer && serial == 0;
        if (std::string& last = built.bound[index]; isUnknown || last != bytes) {
            last.clear();
            if (built.kernel.set(index, value.data, value.size) < 0)
                throw Declined("OpenCL refused a kernel argument");
            if (!isUnknown)
                last = bytes;
        }
        ++index;
    }
    return index;
}

} // namespace

std::string Defines::options() const
{
    std::string text;
    for (size_t i = 0; i < count_; ++i)
        text += format(" -D %s=%d", names_[i], values_[i]);
    return text;
}

bool Defines::operator<(const Defines& other) const
{
    if (count_ != other.count_)
        return count_ < other.count_;
    const int order = std::memcmp(values_.data(), other.values_.data(), count_ * sizeof(int));
    return (order != 0 ? order : std::memcmp(&names_, &other.names_, count_ * sizeof(char*))) < 0;
}

Defines& Defines::tile(const Shape& shape, bool aligned)
{
    const bool inRegisters = shape.style != TILE_LOOPS;
    return set("COLS", shape.cols)
        .set("ROWS", shape.rows)
        .set("IN_REGISTERS", inRegisters)
        .set("ALIGNED", inRegisters && aligned);
}

Kernel::Kernel(const programs::Program& program, const char* name, const Defines& defines)
{
    ProgramCache& cache = *perContext<ProgramCache>();
    std::unique_lock lock(cache.mutex);
    BuiltProgram& entry = cache.programs[{&program, Rig::current() != nullptr}][defines];
    built_ = &entry.kernels[name];
    lock.unlock();
    if (!built_->tried) {
        const std::lock_guard building(entry.mutex);
        if (!entry.tried)
            buildProgram(entry, program, defines);
        if (!built_->tried)
            buildKernel(*built_, entry, name);
    }
    if (!built_->failure.empty())
        throw Declined(built_->failure);
}

int Kernel::groupSize(int wanted) const
{
    while (static_cast<size_t>(wanted) >
           std::min(built_->maxGroup, built_->device->maxGroupSides[0]))
        wanted /= 2;
    return wanted;
}

int Kernel::parallelGroupSize(int wanted) const
{
    return listTraits().hasSerialGroups ? 1 : groupSize(wanted);
}

Size Kernel::groupOf(const Shape& shape) const
{
    // A CPU device may keep every tile of a group on one thread's stack.
    const int most = shape.style == TILE_LOOPS ? 16 : shared::MAX_GROUP;
    const size_t cols = groupSize(std::min(shape.groupCols, most));
    size_t rows = shape.groupRows;
    while (cols * rows > std::min<size_t>(built_->maxGroup, most) ||
           rows > built_->device->maxGroupSides[1])
        rows /= 2;
    return {static_cast<int>(cols), static_cast<int>(rows)};
}

bool Kernel::takesGroupOf(const Shape& shape) const
{
    return groupOf(shape) == Size(shape.groupCols, shape.groupRows);
}

void Kernel::launch(Batch& batch, Size2l items, Size group, const Arguments& arguments) const
{
    driver::Launch range{};
    range.local = {static_cast<size_t>(group.width), static_cast<size_t>(group.height), 1};
    range.global = {roundUp(static_cast<size_t>(items.width), group.width),
                    roundUp(static_cast<size_t>(items.height), group.height), 1};

    // A piece is whole planes. Within one plane it is whole rows of groups, or whole groups if
    // there is one row of work-items.
    const size_t axis = items.height > 1 ? 1 : 0;
    const size_t length = range.global[axis];
    const auto fitting = [&](size_t workItems, size_t most) {
        const double operations = std::max(operationsEach_, 1.0) * static_cast<double>(workItems);
        return static_cast<size_t>(std::clamp(built_->device->mostOperations() / operations, 1.0,
                                              static_cast<double>(most)));
    };
    // The limit of NVIDIA's and AMD's third axis, and under PoCL of NVIDIA's second.
    constexpr size_t mostGroups = 65535;
    const size_t planes = planes_;
    const size_t together = fitting(range.global[0] * range.global[1], mostGroups);
    const size_t side = range.local[axis];
    const size_t most = axis == 1 ? mostGroups : length;
    const size_t piece =
        side * (operationsEach_ > 0 ? fitting(range.global[1 - axis] * side, most) : most);
    for (size_t& plane = range.offset[2]; plane < planes; plane += together) {
        range.global[2] = std::min(together, planes - plane);
        for (size_t& first = range.offset[axis] = 0; first < length; first += piece) {
            range.global[axis] = std::min(piece, length - first);
            batch.launch(*this, range, arguments);
        }
    }
}

void Kernel::enqueue(const ocl::Queue& queue, const driver::Launch& range,
                     const Arguments& arguments, const Arguments& completion) const
{
    // The progress buffer stands in for absent ones; see NULL_IF_ABSENT in shared/completion.h.
    BoundBuffer progress{built_->placeholder, UINT64_MAX};
    for (const auto& [buffer, value] : completion)
        if (buffer && !buffer->empty())
            progress = {buffer->handle(), buffer->serial()};
    const std::lock_guard lock(built_->mutex);
    bind(*built_, bind(*built_, 0, arguments, progress), completion, progress);
    driver::enqueueKernel(queue, built_->kernel, range);
}

} // namespace cv::oclfeat::device
