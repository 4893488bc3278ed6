// SPDX-License-Identifier: Apache-2.0
// Saves and loads a class's settings. A `Stored` type has the class's NAME, and a function
// forEachKey(settings, visit) that defines the stored format: it calls visit(key, field) for each
// field, with the names of its values after an enum, and with its own Stored type after a struct.
// Keys are never renamed or given another meaning.
#pragma once

#include "call/checks.hpp"

#include <type_traits>
#include <vector>

namespace cv::oclfeat {

/// Of a stored enum's values, which count from 0.
using ValueNames = std::vector<const char*>;

/// The map under this name if the node has one, as a file from Algorithm::save does; else the node.
FileNode settingsIn(const FileNode& node, const String& name);

/// Reads values in the forms that people type, and knows which keys were asked for.
class MapReader {
public:
    MapReader(const char* owner, const FileNode& node);

    // Each replaces the value if the map has the key.
    void operator()(const char* key, int& value);
    void operator()(const char* key, float& value);
    void operator()(const char* key, double& value);
    void operator()(const char* key, bool& value);
    void operator()(const char* key, Size& value);

    template <typename Enum>
    void operator()(const char* key, Enum& value, const ValueNames& names)
    {
        if (const FileNode node = find(key); !node.empty())
            value = static_cast<Enum>(choiceOf(key, node, names));
    }

    template <typename Settings, typename Stored, typename = typename Stored::Settings>
    void operator()(const char* key, Settings& settings, Stored /*format*/);

    /// Warns of every other key, and refuses a map that has no other.
    void checkKeys() const;

private:
    FileNode find(const char* key);
    int choiceOf(const char* key, const FileNode& node, const ValueNames& names) const;

    const char* owner_;
    FileNode node_;
    std::vector<String> keys_;
};

/// Replaces each field that the node has. The result is not yet checked.
template <typename Stored>
void readMap(const FileNode& node, typename Stored::Settings& settings)
{
    MapReader reader(Stored::NAME, node);
    Stored::forEachKey(settings, reader);
    reader.checkKeys();
}

template <typename Settings, typename Stored, typename>
void MapReader::operator()(const char* key, Settings& settings, Stored /*format*/)
{
    if (const FileNode node = find(key); !node.empty())
        readMap<Stored>(node, settings);
}

template <typename Stored>
void writeMap(FileStorage& storage, const typename Stored::Settings& settings)
{
    const auto write = [&storage](const char* key, const auto& value, const auto&... extra) {
        using Value = std::decay_t<decltype(value)>;
        if constexpr (std::is_enum_v<Value> || std::is_same_v<Value, bool>) {
            storage << key << static_cast<int>(value);
        } else if constexpr (sizeof...(extra) == 0) {
            storage << key << value;
        } else {
            storage << key << "{";
            writeMap<std::decay_t<decltype(extra)>...>(storage, value);
            storage << "}";
        }
    };
    Stored::forEachKey(settings, write);
}

} // namespace cv::oclfeat
