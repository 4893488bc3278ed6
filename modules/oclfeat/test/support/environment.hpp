// SPDX-License-Identifier: Apache-2.0
// What belongs to a whole run: the device, the soak, and settings that a test must put back.
#ifndef OPENCV_OCLFEAT_TEST_ENVIRONMENT_HPP
#define OPENCV_OCLFEAT_TEST_ENVIRONMENT_HPP

#include <opencv2/core/ocl.hpp>
#include <opencv2/oclfeat.hpp>

#include <cstdint>
#include <string>

namespace opencv_test {

//! Makes the run print its OpenCL device. Without one it fails if `OCLFEAT_TEST_REQUIRE_DEVICE` is
//! set. A child process does neither.
void beginRun(const char* path);

//! The run found no device. Never so in a child process, which may be meant to have none.
bool isWithoutDevice();

//! Skips the test in such a run.
void requireDevice();

//! A new folder for a scope.
class TemporaryFolder {
public:
    TemporaryFolder();
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    const std::string path = cv::tempfile();
};

//! The path that this program was started with.
const std::string& programPath();

//! An environment variable, or an empty string.
std::string environmentValue(const char* name);

//! `OCLFEAT_TEST_SOAK`, or 1.
int soakFactor();

//! Adds a case to the counts that a soak prints.
void countCase(const std::string& property);

//! A generator seeded by the running test's name and by `--test_seed`.
cv::RNG seededRng();

//! Bytes that OpenCV's OpenCL allocator has handed out and not got back.
uint64_t liveDeviceBytes();

//! How often OpenCV's OpenCL allocator has been asked for a buffer.
uint64_t deviceAllocationCount();

//! Turns OpenCV's buffer pool on or off for a scope. The library launches differently for each.
class BufferPoolScope {
public:
    explicit BufferPoolScope(bool enabled);
    ~BufferPoolScope();
    BufferPoolScope(const BufferPoolScope&) = delete;
    BufferPoolScope& operator=(const BufferPoolScope&) = delete;

private:
    size_t previousLimit = 0;
};

//! Overrides shapes for a scope.
class ShapeScope {
public:
    //! Gives every family that has the other style its first candidate of this one.
    explicit ShapeScope(cv::oclfeat::TileStyle style);
    ShapeScope(const std::string& family, const cv::oclfeat::Shape& shape);
    ~ShapeScope();
    ShapeScope(const ShapeScope&) = delete;
    ShapeScope& operator=(const ShapeScope&) = delete;
};

//! Turns strict mode on for a scope.
class StrictScope {
public:
    StrictScope() { cv::oclfeat::setStrict(true); }
    ~StrictScope() { cv::oclfeat::setStrict(previous); }
    StrictScope(const StrictScope&) = delete;
    StrictScope& operator=(const StrictScope&) = delete;

private:
    bool previous = cv::oclfeat::isStrict();
};

//! Another context on the default device, with a new queue.
cv::ocl::OpenCLExecutionContext secondContext();

//! The tile style that the device does not use by default.
cv::oclfeat::TileStyle otherTileStyle();

} // namespace opencv_test

#endif
