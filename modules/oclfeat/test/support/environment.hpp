// SPDX-License-Identifier: Apache-2.0
// What belongs to a whole run: the device, the soak, and settings that a test must put back.
#pragma once

#include "checks.hpp"

namespace opencv_test {

//! Makes the run print its OpenCL device. Without one it fails if `OCLFEAT_TEST_REQUIRE_DEVICE` is
//! set. A child process does neither.
void beginRun(const char* path);

//! The run found no device. Never so in a child process, which may be meant to have none.
bool isWithoutDevice();

//! Skips the test in such a run.
void requireDevice();

//! A new folder for a scope.
class TemporaryFolder : Scope {
public:
    TemporaryFolder();
    ~TemporaryFolder();

    const std::string path = cv::tempfile();
};

inline std::string contentsOf(const std::string& path)
{
    return text(std::ifstream(path, std::ios::binary).rdbuf());
}

//! The path that this program was started with, once beginRun has been called.
inline std::string programPath;

//! An environment variable, or an empty string.
std::string environmentValue(const char* name);

//! `OCLFEAT_TEST_SOAK`, or 1.
int soakFactor();

//! The device's variants, with random ones in a soak.
inline std::vector<Variant> testedVariants()
{
    return deviceVariants(10 * (soakFactor() - 1));
}

//! The condition of a loop over so many random cases, or more in a soak, which prints their count.
//! The loop ends at the first failure.
bool hasCase(int n, int cases);

RNG rngFor(const std::string& name, uint64_t seed);

//! The running test's generator, seeded by its name and by `--test_seed`.
inline RNG rng;

//! How often OpenCV's OpenCL allocator has been asked for a buffer.
uint64_t deviceAllocationCount();

//! Switches OpenCV's buffer pool on or off for a scope. The library launches differently for each.
class BufferPoolScope : Scope {
public:
    explicit BufferPoolScope(bool enabled);
    ~BufferPoolScope();

private:
    size_t previousLimit = 0;
};

//! Runs with that pool off and on.
class PoolTest : public TestWithParam<bool> {
protected:
    const BufferPoolScope pool{GetParam()};
};

//! Overrides shapes for a scope.
class ShapeScope : Scope {
public:
    //! Gives every family that has the other style its first candidate of this one.
    explicit ShapeScope(oclfeat::TileStyle style);
    ShapeScope(const std::string& family, const oclfeat::Shape& shape);
    ~ShapeScope();
};

//! The list kernels have a form for GPUs and one for CPUs, and follow the style of fastScore.
inline ShapeScope listForm(oclfeat::TileStyle style)
{
    return {"fastScore", {4, 4, 16, 4, style}};
}

constexpr oclfeat::TileStyle bothForms[] = {oclfeat::TILE_REGISTERS, oclfeat::TILE_LOOPS};

//! Runs in each form of the list kernels.
class ListFormTest : public TestWithParam<oclfeat::TileStyle> {
protected:
    const ShapeScope form = listForm(GetParam());
};

//! The same, with every family of kernels in that style.
class StyleTest : public TestWithParam<oclfeat::TileStyle> {
protected:
    const ShapeScope shapes{GetParam()};
};

//! Switches strict mode on or off for a scope.
class StrictScope : Scope {
public:
    explicit StrictScope(bool isOn = true) { oclfeat::setStrict(isOn); }
    ~StrictScope() { oclfeat::setStrict(previous); }

private:
    bool previous = oclfeat::isStrict();
};

//! Runs `work` on so many new threads, with each one's number, and waits for them.
void onThreads(int count, const std::function<void(int)>& work);

//! Another context on the default device, with a new queue.
cv::ocl::OpenCLExecutionContext secondContext();

//! The current cl_context as a new Context, for which OpenCV asks about the device afresh.
cv::ocl::OpenCLExecutionContext twinContext();

//! The tile style that the device does not use by default.
oclfeat::TileStyle otherTileStyle();

} // namespace opencv_test
