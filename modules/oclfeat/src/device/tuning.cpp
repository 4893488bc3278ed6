// SPDX-License-Identifier: Apache-2.0
#include "device/tuning.hpp"

#include "call/checks.hpp"
#include "device/context.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <optional>
#include <tuple>

namespace cv::oclfeat {
namespace device {
namespace {

constexpr std::array FAMILY_NAMES{"denseSmall",     "denseBytes",     "denseMedium",   "denseLarge",
                                  "separableSmall", "separableLarge", "oneRow",        "oneColumn",
                                  "energy",         "responseSmall",  "responseLarge", "pyrDown",
                                  "fastScore"};

struct Row {
    Family family;
    Shape shape;
};

// Measured on an NVIDIA H100, driver 580.
constexpr Row NVIDIA_ROWS[] = {
    {Family::denseSmall, {4, 4, 32, 4, TILE_REGISTERS}},
    {Family::denseBytes, {8, 4, 32, 4, TILE_REGISTERS}},
    {Family::denseMedium, {4, 4, 16, 8, TILE_STAGED}},
    {Family::denseLarge, {4, 2, 16, 16, TILE_STAGED}},
    {Family::separableSmall, {4, 8, 16, 8, TILE_STAGED}},
    {Family::separableLarge, {4, 8, 16, 8, TILE_STAGED}},
    {Family::oneRow, {8, 1, 16, 8, TILE_REGISTERS}},
    {Family::oneColumn, {4, 6, 32, 4, TILE_REGISTERS}},
    {Family::energy, {4, 6, 16, 8, TILE_STAGED}},
    {Family::responseSmall, {4, 4, 32, 4, TILE_REGISTERS}},
    {Family::responseLarge, {4, 6, 16, 8, TILE_STAGED}},
    {Family::pyrDown, {4, 2, 16, 8, TILE_REGISTERS}},
    {Family::fastScore, {4, 4, 16, 8, TILE_REGISTERS}},
};

// Measured on PoCL 3.1, AMD EPYC with AVX2.
constexpr Shape CPU_SHAPE{64, 16, 4, 1, TILE_LOOPS};

// Not measured: few registers, for GPUs that have fewer than NVIDIA's.
Shape defaultShape(Family family)
{
    const bool hasWideHalo = family == Family::denseMedium || family == Family::denseLarge ||
                             family == Family::separableSmall || family == Family::separableLarge ||
                             family == Family::energy || family == Family::responseLarge;
    return hasWideHalo ? Shape{4, 4, 16, 4, TILE_STAGED} : Shape{4, 2, 16, 4, TILE_REGISTERS};
}

std::mutex overridesMutex;
std::array<std::optional<Shape>, FAMILY_NAMES.size()> overrides;

Family checkedFamily(const char* function, const String& name)
{
    const auto* const found = std::find(FAMILY_NAMES.begin(), FAMILY_NAMES.end(), name);
    OCLFEAT_REQUIRE(function, found != FAMILY_NAMES.end(),
                    "kernel is \"%s\"; use one of tunableKernels()", name.c_str());
    return static_cast<Family>(found - FAMILY_NAMES.begin());
}

void checkPowerOfTwo(const char* name, int value, int lowest, int highest)
{
    OCLFEAT_REQUIRE("setShape", value >= lowest && value <= highest && (value & (value - 1)) == 0,
                    "%s is %d; use a power of two from %d to %d", name, value, lowest, highest);
}

} // namespace

Shape shapeOf(Family family)
{
    {
        const std::lock_guard lock(overridesMutex);
        if (const std::optional<Shape>& shape = overrides[static_cast<size_t>(family)])
            return *shape;
    }
    if (!ocl::useOpenCL())
        return defaultShape(family);
    const DeviceInfo& device = currentDevice();
    if (device.isCpu)
        return CPU_SHAPE;
    if (device.isNvidia)
        for (const Row& row : NVIDIA_ROWS)
            if (row.family == family)
                return row.shape;
    return defaultShape(family);
}

} // namespace device

std::vector<String> tunableKernels()
{
    return {device::FAMILY_NAMES.begin(), device::FAMILY_NAMES.end()};
}

std::vector<Shape> candidateShapes(const String& kernel)
{
    const device::Family family = device::checkedFamily("candidateShapes", kernel);
    std::vector<Shape> shapes{device::defaultShape(family), {32, 8, 4, 1, TILE_LOOPS}};
    const auto add = [&](const Shape& shape) {
        const auto fields = [](const Shape& s) {
            return std::tie(s.cols, s.rows, s.groupCols, s.groupRows, s.style);
        };
        if (std::none_of(shapes.begin(), shapes.end(),
                         [&](const Shape& other) { return fields(other) == fields(shape); }))
            shapes.push_back(shape);
    };
    add(device::CPU_SHAPE);
    add({4, 8, 16, 8, shapes.front().style});
    add({8, 4, 16, 8, TILE_REGISTERS});
    for (const device::Row& row : device::NVIDIA_ROWS)
        if (row.family == family)
            add(row.shape);
    return shapes;
}

Shape getShape(const String& kernel)
{
    return device::shapeOf(device::checkedFamily("getShape", kernel));
}

void setShape(const String& kernel, const Shape& shape)
{
    const device::Family family = device::checkedFamily("setShape", kernel);
    checkRange("setShape", "style", shape.style, TILE_REGISTERS, TILE_STAGED);
    device::checkPowerOfTwo("cols", shape.cols, 4, shape.style == TILE_LOOPS ? 128 : 16);
    checkRange("setShape", "rows", shape.rows, 1, 32);
    device::checkPowerOfTwo("groupCols", shape.groupCols, 1, 1024);
    device::checkPowerOfTwo("groupRows", shape.groupRows, 1, 1024);
    const std::lock_guard lock(device::overridesMutex);
    device::overrides[static_cast<size_t>(family)] = shape;
}

void resetShapes()
{
    const std::lock_guard lock(device::overridesMutex);
    device::overrides.fill(std::nullopt);
}

} // namespace cv::oclfeat
