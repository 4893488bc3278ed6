// SPDX-License-Identifier: Apache-2.0
// A device's shapes as a YAML file.
#include "call/settings_file.hpp"
#include "call/stored.hpp"
#include "call/whole_file.hpp"
#include "device/tuning_table.hpp"

namespace cv::oclfeat::device {
namespace {

constexpr int VERSION = 1;
constexpr size_t MOST_BYTES = 16384;

struct StoredShape {
    using Settings = Shape;
    static constexpr const char* NAME = "a shape";

    template <typename AnyShape, typename Visit>
    static void forEachKey(AnyShape& shape, Visit& visit)
    {
        visit("cols", shape.cols);
        visit("rows", shape.rows);
        visit("groupCols", shape.groupCols);
        visit("groupRows", shape.groupRows);
        visit("style", shape.style, ValueNames{"TILE_REGISTERS", "TILE_LOOPS", "TILE_STAGED"});
    }
};

struct StoredShapes {
    using Settings = Shapes;
    static constexpr const char* NAME = "shapes";

    template <typename AnyShapes, typename Visit>
    static void forEachKey(AnyShapes& shapes, Visit& visit)
    {
        for (size_t family = 0; family < shapes.size(); ++family)
            visit(FAMILY_NAMES[family], shapes[family], StoredShape());
    }
};

struct StoredTuning {
    struct Settings {
        int version;
        Shapes shapes;
        String device;
    };
    static constexpr const char* NAME = "the file";

    template <typename Some, typename Visit>
    static void forEachKey(Some& settings, Visit& visit)
    {
        visit("version", settings.version);
        visit("shapes", settings.shapes, StoredShapes());
        visit("device", settings.device); // Last, so that a truncated file matches no device.
    }
};

// Some drivers pad a name, and YAML drops the padding.
String trimmed(const String& name)
{
    return name.substr(0, name.find_last_not_of(' ') + 1);
}

} // namespace

Shapes readShapes(const String& path, const String& deviceName, const Shapes& shapes)
{
    const SettingsFile file(path, MOST_BYTES);
    const FileNode root = file.root();
    constexpr const char* name = StoredTuning::NAME;
    OCLFEAT_REQUIRE(name, root.isMap() && root["device"].isString() && root["shapes"].isMap(),
                    "it lacks the shapes or the device's name");
    StoredTuning::Settings stored{0, shapes, ""};
    readStored<StoredTuning>(root, stored);
    OCLFEAT_REQUIRE(name, stored.version == VERSION, "its version is not %d", VERSION);
    OCLFEAT_REQUIRE(name, trimmed(stored.device) == trimmed(deviceName),
                    R"(it is for "%s", and this is "%s")", stored.device.c_str(),
                    deviceName.c_str());
    for (size_t family = 0; family < shapes.size(); ++family)
        checkShape(FAMILY_NAMES[family], stored.shapes[family]);
    return stored.shapes;
}

void writeShapes(const String& path, const String& deviceName, const Shapes& shapes)
{
    FileStorage storage(".yml", FileStorage::WRITE | FileStorage::MEMORY);
    writeMap<StoredTuning>(storage, {VERSION, shapes, deviceName});
    WholeFile(path).write(storage.releaseAndGetString()).commit();
}

} // namespace cv::oclfeat::device
