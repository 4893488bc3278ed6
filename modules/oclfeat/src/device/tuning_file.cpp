// SPDX-License-Identifier: Apache-2.0
#include "device/tuning_file.hpp"

#include "call/stored.hpp"

#include <fstream>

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

// Not by FileStorage, which takes parts of a file's name for options.
String textOf(const String& path)
{
    String text(MOST_BYTES + 1, '\0');
    std::ifstream file(path, std::ios::binary);
    text.resize(file.read(text.data(), static_cast<std::streamsize>(text.size())).gcount());
    OCLFEAT_REQUIRE("the file", !text.empty(), "it is empty or cannot be read");
    OCLFEAT_REQUIRE("the file", text.size() <= MOST_BYTES, "it has over %zu bytes", MOST_BYTES);
    return text;
}

// Some drivers pad a name, and YAML drops the padding.
String trimmed(const String& name)
{
    return name.substr(0, name.find_last_not_of(' ') + 1);
}

FileStorage parsed(const String& text)
{
    try {
        return {text, FileStorage::READ | FileStorage::MEMORY};
    } catch (const std::exception&) {
        refuse("the file", "it is damaged, or is not YAML");
    }
}

} // namespace

Shapes readShapes(const String& path, const String& deviceName, Shapes shapes)
{
    const FileStorage storage = parsed(textOf(path));
    const FileNode root = storage.root();
    OCLFEAT_REQUIRE("the file", root.isMap() && root["device"].isString() && root["shapes"].isMap(),
                    "it lacks the shapes or the device's name");
    OCLFEAT_REQUIRE("the file", root["version"].isInt() && int{root["version"]} == VERSION,
                    "its version is not %d", VERSION);
    const String madeFor = root["device"].string();
    OCLFEAT_REQUIRE("the file", trimmed(madeFor) == trimmed(deviceName),
                    R"(it is for "%s", and this is "%s")", madeFor.c_str(), deviceName.c_str());
    readMap<StoredShapes>(root["shapes"], shapes);
    for (size_t family = 0; family < shapes.size(); ++family)
        checkShape(FAMILY_NAMES[family], shapes[family]);
    return shapes;
}

void writeShapes(const String& path, const String& deviceName, const Shapes& shapes)
{
    FileStorage storage(".yml", FileStorage::WRITE | FileStorage::MEMORY);
    storage << "version" << VERSION << "shapes"
            << "{";
    writeMap<StoredShapes>(storage, shapes);
    storage << "}";
    // Last, so that a file that was cut short is for no device.
    storage.write("device", deviceName);

    std::ofstream file(path, std::ios::binary);
    file << storage.releaseAndGetString() << std::flush;
    OCLFEAT_REQUIRE("saveShapes", file.good(), "cannot write %s", path.c_str());
}

} // namespace cv::oclfeat::device
