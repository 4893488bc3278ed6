// SPDX-License-Identifier: Apache-2.0
// Saves and loads a class's settings. A `Stored` type has the class's NAME, and a function
// forEachKey(settings, visit) that defines the file format by calling visit(key, field) for each
// field. An enum adds its ValueNames as a third argument, and a struct adds its own Stored type.
// Keys are never renamed or given another meaning.
#pragma once

#include "call/checks.hpp"

#include <type_traits>
#include <vector>

namespace cv::oclfeat {

/// The names of a stored enum's values, indexed by value. Unused numbers have null.
using ValueNames = std::vector<const char*>;

using Keys = std::vector<String>;

/// Appends every key of a format, at any depth.
template <typename Stored>
void listKeys(const typename Stored::Settings& settings, Keys& keys)
{
    const auto list = [&keys](const char* key, const auto& value, const auto&... extra) {
        keys.emplace_back(key);
        if constexpr ((std::is_empty_v<std::decay_t<decltype(extra)>> || ...))
            listKeys<std::decay_t<decltype(extra)>...>(value, keys);
    };
    Stored::forEachKey(settings, list);
}

/// Returns map[key]. Throws if the key appears twice, where OpenCV would use the first.
FileNode soleEntry(const char* owner, const FileNode& map, const String& key);

/// Returns the map called `name` if the node has one, as files from Algorithm::save do, and
/// otherwise the node itself. Throws if one of the format's keys lies beside that map.
FileNode settingsIn(const char* owner, const FileNode& node, const String& name,
                    const Keys& format);

/// Reads values in the forms that people type, and records which keys were asked for.
class MapReader {
public:
    /// `format` lists the keys of this map and of all maps around it and inside it.
    MapReader(const char* owner, const FileNode& node, const Keys& format);

    /// Overwrites each field whose key is in the map.
    template <typename Stored>
    void read(typename Stored::Settings& settings)
    {
        Stored::forEachKey(settings, *this);
        checkKeys();
    }

    // Each overload overwrites the value if the map has the key.
    void operator()(const char* key, int& value);
    void operator()(const char* key, float& value);
    void operator()(const char* key, double& value);
    void operator()(const char* key, bool& value);
    void operator()(const char* key, Size& value);
    void operator()(const char* key, String& value);

    template <typename Enum>
    void operator()(const char* key, Enum& value, const ValueNames& names)
    {
        if (const FileNode node = find(key); !node.empty())
            value = static_cast<Enum>(choiceOf(key, node, names));
    }

    template <typename Settings, typename Stored, typename = typename Stored::Settings>
    void operator()(const char* key, Settings& settings, Stored /*format*/)
    {
        if (const FileNode node = findMap(key); !node.empty())
            MapReader(Stored::NAME, node, format_).read<Stored>(settings);
    }

private:
    FileNode find(const char* key);
    /// Returns an empty node if the key is absent or has no content.
    FileNode findMap(const char* key);
    int choiceOf(const char* key, const FileNode& node, const ValueNames& names) const;

    /// Throws for a key that belongs in another of the format's maps, and warns about unknown keys.
    /// Also throws if the map has no known key at all.
    void checkKeys() const;

    const char* owner_;
    FileNode node_;
    const Keys& format_;
    Keys keys_;
};

template <typename Stored>
String storedName()
{
    return String("oclfeat_") + Stored::NAME;
}

/// Overwrites each field found in the node or under its storedName. Does not check the result.
template <typename Stored>
void readStored(const FileNode& node, typename Stored::Settings& settings)
{
    Keys format;
    listKeys<Stored>(settings, format);
    MapReader(Stored::NAME, settingsIn(Stored::NAME, node, storedName<Stored>(), format), format)
        .template read<Stored>(settings);
}

template <typename Stored>
void writeMap(FileStorage& storage, const typename Stored::Settings& settings)
{
    const auto write = [&storage](const char* key, const auto& value, const auto&... extra) {
        using Value = std::decay_t<decltype(value)>;
        if constexpr (std::is_enum_v<Value> || std::is_same_v<Value, bool>) {
            storage << key << static_cast<int>(value);
        } else if constexpr (!(std::is_empty_v<std::decay_t<decltype(extra)>> || ...)) {
            cv::write(storage, key, value);
        } else {
            storage << key << "{";
            writeMap<std::decay_t<decltype(extra)>...>(storage, value);
            storage << "}";
        }
    };
    Stored::forEachKey(settings, write);
}

} // namespace cv::oclfeat
