// SPDX-License-Identifier: Apache-2.0
// What every class has: saving and loading.
#include "algorithm.hpp"

#include "module.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

namespace binding {
namespace {

using cv::Algorithm;
using cv::FileStorage;
using cv::String;

String textOf(const Algorithm& algorithm)
{
    FileStorage storage(".yml", FileStorage::WRITE | FileStorage::MEMORY);
    algorithm.write(storage);
    return storage.releaseAndGetString();
}

void readText(Algorithm& algorithm, const String& text)
{
    algorithm.read(FileStorage(text, FileStorage::READ | FileStorage::MEMORY).root());
}

nb::object storageFunction(const char* name)
{
    return nb::module_::import_("oclfeat._storage").attr(name);
}

/// A cv2.FileNode's settings, as YAML.
struct TheirNode {
    String text;
};

/// A cv2.FileStorage.
struct TheirStorage {};

} // namespace

template <>
struct Convert<TheirNode> {
    static constexpr auto NAME = const_name("FileNode");
    static TheirNode from(const Argument& given)
    {
        if (!nb::hasattr(given.value, "isMap"))
            given.refuse("a file's name or a cv2.FileNode");
        return {Convert<String>::from(given.with(storageFunction("text_of")(given.value)))};
    }
};

template <>
struct Convert<TheirStorage> {
    static constexpr auto NAME = const_name("FileStorage");
};

int storedValue(const Algorithm& algorithm, const char* key)
{
    return static_cast<int>(
        FileStorage(textOf(algorithm), FileStorage::READ | FileStorage::MEMORY)[key]);
}

void setStoredValue(Algorithm& algorithm, const char* key, int value)
{
    readText(algorithm, cv::format("%%YAML:1.0\n---\n%s: %d\n", key, value));
}

void bindAlgorithm(nb::module_& module)
{
    using This = Self<Algorithm>;
    nb::class_<Instance<Algorithm>> type(
        module, "Algorithm", "The base of every class here. Threads may share an object.");
    defineCall(type, "clear", &Algorithm::clear,
               "Ends a tracker's tracks, or drops a matcher's train sets.");
    defineCall(type, "empty", &Algorithm::empty, "Whether this is a matcher without train sets.");
    defineCall(type, "getDefaultName", &Algorithm::getDefaultName,
               "The name under which save() writes.");

    defineMethod(
        type, "save", [](This self, const FileName& file) { self->save(file.text); },
        "Writes the settings under the default name, to a .yml, .json or .xml file.", "filename"_a);
    defineMethod(
        type, "write",
        [](This self, const Deciding<FileName>& file) {
            oclfeat::writeSettings(*self.object, file.value.text);
        },
        "Writes the settings to a .yml, .json or .xml file.", "fileName"_a);
    type.def(
        "write",
        [text = wrap(
             "write", [](This self) { return textOf(*self.object); }, "self")](
            const Typed<This>& self, const Typed<TheirStorage>& storage,
            const std::optional<String>& name) {
            if (!nb::hasattr(storage.value, "startWriteStruct"))
                Argument{storage.value, "write", "fs"}.refuse("a file's name or a cv2.FileStorage");
            storageFunction("write_text")(text(self).value, storage.value, name.value_or(""));
        },
        "fs"_a, "name"_a.none() = "",
        "Writes the settings to a cv2.FileStorage, under the name if any.");

    defineMethod(
        type, "read",
        [](This self, const Deciding<FileName>& file) {
            oclfeat::readSettings(*self.object, file.value.text);
        },
        "Takes the settings that a file has. Bad ones raise and change nothing.", "fileName"_a);
    defineMethod(
        type, "read", [](This self, const TheirNode& node) { readText(*self.object, node.text); },
        "The same from a node of a cv2.FileStorage.", "fn"_a);

    define(
        module, "readSettings",
        [](This algorithm, const FileName& file, const String& name) {
            oclfeat::readSettings(*algorithm.object, file.text, name);
        },
        "read() for settings that lie under a name at the top of the file.", "algorithm"_a,
        "filename"_a, "name"_a = "");
    define(
        module, "writeSettings",
        [](This algorithm, const FileName& file, const String& name) {
            oclfeat::writeSettings(*algorithm.object, file.text, name);
        },
        "write() that puts the settings under a name.", "algorithm"_a, "filename"_a, "name"_a = "");
    define(
        module, "_settingsText", [](This algorithm) { return textOf(*algorithm.object); },
        "For pickles.", "algorithm"_a);
    define(
        module, "_readSettingsText",
        [](This algorithm, const String& text) { readText(*algorithm.object, text); },
        "For pickles.", "algorithm"_a, "text"_a);
}

} // namespace binding
