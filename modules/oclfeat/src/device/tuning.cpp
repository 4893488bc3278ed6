// SPDX-License-Identifier: Apache-2.0
#include "device/tuning.hpp"

#include "call/checks.hpp"
#include "call/environment.hpp"
#include "device/context.hpp"
#include "device/driver.hpp"

#include <opencv2/core/utils/logger.hpp>

#include <algorithm>
#include <mutex>
#include <optional>
#include <tuple>

namespace cv::oclfeat {
namespace device {
namespace {

const char* rowNameFor(const ocl::Device& device)
{
    if ((device.type() & ocl::Device::TYPE_CPU) != 0)
        return "cpu";
    const String name = device.name(); // Mesa's for an Adreno may be just "FD660".
    if (name.find("Mali") != String::npos)
        return "mali";
    if (name.find("Adreno") != String::npos || device.vendorName() == "Qualcomm")
        return "adreno";
    // Other rows depend on the compiler, and Mesa uses its own for every vendor.
    if (driver::isMesa())
        return "mesa";
    return device.isNVidia()  ? "nvidia"
           : device.isIntel() ? "intel"
           : device.isAMD()   ? "amd"
                              : "gpu";
}

const Tuning& chosenRow(const ocl::Device& device)
{
    const String name = environmentValue("OPENCV_OCLFEAT_SHAPES");
    if (const Tuning* row = tuningNamed(name))
        return *row;
    if (!name.empty()) {
        CV_LOG_WARNING(nullptr, "oclfeat ignores OPENCV_OCLFEAT_SHAPES="
                                    << name
                                    << "; use nvidia, intel, amd, mesa, mali, adreno, gpu or cpu");
    }
    return *tuningNamed(rowNameFor(device));
}

struct ChosenTuning : Tuning {
    ChosenTuning() : Tuning(chosenRow(ocl::Device::getDefault()))
    {
        const String path = environmentValue("OPENCV_OCLFEAT_TUNING");
        try {
            if (!path.empty())
                shapes = readShapes(path, ocl::Device::getDefault().name(), shapes);
        } catch (const Exception& error) {
            CV_LOG_WARNING(nullptr,
                           "oclfeat ignores OPENCV_OCLFEAT_TUNING=" << path << ": " << error.err);
        }
    }
};

std::atomic<bool> hasOverrides{false}; // Lets most launches skip the lock.
StateMutex overridesMutex;
std::array<std::optional<Shape>, FAMILY_NAMES.size()> overrides;

Shape shapeIn(const Tuning& row, Family family)
{
    const auto index = static_cast<size_t>(family);
    if (!hasOverrides)
        return row.shapes[index];
    const std::lock_guard lock(overridesMutex);
    return overrides[index].value_or(row.shapes[index]);
}

size_t checkedFamily(const char* function, const String& name)
{
    const size_t family =
        std::find(FAMILY_NAMES.begin(), FAMILY_NAMES.end(), name) - FAMILY_NAMES.begin();
    OCLFEAT_REQUIRE(function, family < FAMILY_NAMES.size(),
                    "kernel is \"%s\"; use one of tunableKernels()", name.c_str());
    return family;
}

} // namespace

const Tuning& currentTuning()
{
    return *perContext<ChosenTuning>();
}

Shape shapeOf(Family family)
{
    return shapeIn(isOpenClOn() ? currentTuning() : TUNING_TABLE.front(), family);
}

const ListTraits& listTraits()
{
    const Tuning& row = currentTuning();
    // llvmpipe runs a group in a vector's lanes, and in a group of one every address is uniform:
    // see VALID_LOADS in opencl/lib/vendor.cl.
    const bool loops =
        shapeIn(row, Family::fastScore).style == TILE_LOOPS && !currentDevice().isLlvmpipe;
    return row.lists.hasSerialGroups == loops ? row.lists
                                              : tuningNamed(loops ? "cpu" : "nvidia")->lists;
}

} // namespace device

std::vector<String> tunableKernels()
{
    return {device::FAMILY_NAMES.begin(), device::FAMILY_NAMES.end()};
}

std::vector<Shape> candidateShapes(const String& kernel)
{
    const size_t family = device::checkedFamily("candidateShapes", kernel);
    std::vector<Shape> shapes{device::TUNING_TABLE.front().shapes[family],
                              {32, 8, 4, 1, TILE_LOOPS}};
    const auto add = [&](const Shape& shape) {
        const auto fields = [](const Shape& s) {
            return std::tie(s.cols, s.rows, s.groupCols, s.groupRows, s.style);
        };
        if (std::none_of(shapes.begin(), shapes.end(),
                         [&](const Shape& other) { return fields(other) == fields(shape); }))
            shapes.push_back(shape);
    };
    for (const device::Tuning& row : device::TUNING_TABLE)
        add(row.shapes[family]);
    add({4, 8, 16, 8, shapes.front().style});
    add({8, 4, 16, 8, TILE_REGISTERS});
    return shapes;
}

Shape getShape(const String& kernel)
{
    return device::shapeOf(static_cast<device::Family>(device::checkedFamily("getShape", kernel)));
}

void setShape(const String& kernel, const Shape& shape)
{
    const size_t family = device::checkedFamily("setShape", kernel);
    device::checkShape("setShape", shape);
    const std::lock_guard lock(device::overridesMutex);
    device::overrides[family] = shape;
    device::hasOverrides = true;
}

void resetShapes()
{
    const std::lock_guard lock(device::overridesMutex);
    device::overrides.fill(std::nullopt);
    device::hasOverrides = false;
}

void saveShapes(const String& filename)
{
    checkDriverNotLost();
    OCLFEAT_REQUIRE("saveShapes", ocl::useOpenCL(),
                    "shapes belong to an OpenCL device, and none is in use");
    device::Shapes shapes{};
    for (size_t family = 0; family < shapes.size(); ++family)
        shapes[family] = device::shapeOf(static_cast<device::Family>(family));
    device::writeShapes(filename, ocl::Device::getDefault().name(), shapes);
}

} // namespace cv::oclfeat
