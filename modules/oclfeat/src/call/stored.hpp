// SPDX-License-Identifier: Apache-2.0
// Saves and loads a class's parameters. `forEachKey(params, visit)` calls visit(key, field) for
// each, and so defines the stored format.
#pragma once

#include "call/checks.hpp"

#include <climits>
#include <cmath>
#include <type_traits>

namespace cv::oclfeat {

inline bool isWhole(const FileNode& node)
{
    return node.isInt() || (node.isReal() && std::abs(node.real()) <= INT_MAX &&
                            node.real() == std::trunc(node.real()));
}

/// Every enum that is stored has the values 0 to 2.
template <typename T>
void readValue(const char* owner, const char* key, const FileNode& node, T& value)
{
    if constexpr (std::is_same_v<T, Size>) {
        OCLFEAT_REQUIRE(owner,
                        node.isSeq() && node.size() == 2 && isWhole(node[0]) && isWhole(node[1]),
                        "the stored %s is not a size; write it as [width, height]", key);
        value = {static_cast<int>(node[0]), static_cast<int>(node[1])};
    } else if constexpr (std::is_floating_point_v<T>) {
        OCLFEAT_REQUIRE(owner, node.isInt() || node.isReal(), "the stored %s is not a number", key);
        value = static_cast<T>(node);
    } else {
        OCLFEAT_REQUIRE(owner, isWhole(node), "the stored %s is not a whole number", key);
        if constexpr (!std::is_same_v<T, int>) // Before it becomes an enum or a bool.
            checkRange(owner, key, node, 0, std::is_enum_v<T> ? 2 : 1);
        value = static_cast<T>(static_cast<int>(node));
    }
}

/// A visitor that replaces each field that the node has.
inline auto readerOf(const char* owner, const FileNode& node)
{
    OCLFEAT_REQUIRE(owner, node.isMap(),
                    "the node to read is not a map; give the one that write() filled");
    return [owner, &node](const char* key, auto& value) {
        if (const FileNode stored = node[key]; !stored.empty())
            readValue(owner, key, stored, value);
    };
}

inline auto writerTo(FileStorage& storage)
{
    return [&storage](const char* key, auto value) {
        if constexpr (std::is_enum_v<decltype(value)> || std::is_same_v<decltype(value), bool>)
            storage << key << static_cast<int>(value);
        else
            storage << key << value;
    };
}

} // namespace cv::oclfeat
