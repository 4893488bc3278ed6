// SPDX-License-Identifier: Apache-2.0
#include "call/stored.hpp"

#include <opencv2/core/utils/logger.hpp>

#include <algorithm>
#include <climits>
#include <cmath>
#include <locale>
#include <numeric>
#include <optional>
#include <sstream>

namespace cv::oclfeat {
namespace {

/// Returns a string node's text, without the comment that OpenCV's YAML parser leaves in it.
std::istringstream textOf(const FileNode& node)
{
    const String text = node.isString() ? node.string() : "";
    std::istringstream stream(text.substr(0, text.find(" #")));
    stream.imbue(std::locale::classic());
    return stream;
}

/// Parses a string node that holds exactly one value; returns nullopt for anything else.
template <typename T>
std::optional<T> soleValueOf(const FileNode& node)
{
    std::istringstream stream = textOf(node);
    T value{};
    String rest;
    return stream >> value && !(stream >> rest) ? std::optional(value) : std::nullopt;
}

std::optional<double> numberOf(const FileNode& node)
{
    return node.isInt() || node.isReal() ? node.real() : soleValueOf<double>(node);
}

std::optional<int> wholeOf(const FileNode& node)
{
    const std::optional<double> number = numberOf(node);
    if (number && *number >= INT_MIN && *number <= INT_MAX && *number == std::trunc(*number))
        return static_cast<int>(*number);
    return std::nullopt;
}

/// Returns the node's word in upper case, without any namespace or module prefix.
String wordOf(const FileNode& node)
{
    const String word = soleValueOf<String>(node).value_or("");
    return toUpperCase(word.substr(word.find_last_of(":.") + 1));
}

/// Returns the edit distance between two strings, ignoring case.
size_t editsBetween(const String& first, const String& second)
{
    const String a = toLowerCase(first);
    const String b = toLowerCase(second);
    std::vector<size_t> edits(b.size() + 1);
    std::iota(edits.begin(), edits.end(), 0);
    for (const char letter : a) {
        size_t diagonal = edits[0]++;
        for (size_t i = 0; i < b.size(); ++i) {
            const size_t replacing = diagonal + (letter == b[i] ? 0 : 1);
            diagonal = edits[i + 1];
            edits[i + 1] = std::min({replacing, diagonal + 1, edits[i] + 1});
        }
    }
    return edits.back();
}

bool has(const Keys& keys, const String& key)
{
    return std::find(keys.begin(), keys.end(), key) != keys.end();
}

} // namespace

FileNode soleEntry(const char* owner, const FileNode& map, const String& key)
{
    if (!map.isMap())
        return {};
    const Keys keys = map.keys();
    OCLFEAT_REQUIRE(owner, std::count(keys.begin(), keys.end(), key) <= 1,
                    R"(the key "%s" is stored twice; keep one)", key.c_str());
    return map[key];
}

FileNode settingsIn(const char* owner, const FileNode& node, const String& name, const Keys& format)
{
    if (!soleEntry(owner, node, name).isMap())
        return node;
    for (const String& key : node.keys())
        OCLFEAT_REQUIRE(
            owner, !has(format, key),
            R"(the key "%s" lies outside "%s"; move it in there, in place of the one that may be there)",
            key.c_str(), name.c_str());
    return node[name];
}

MapReader::MapReader(const char* owner, const FileNode& node, const Keys& format)
    : owner_(owner), node_(node), format_(format)
{
    OCLFEAT_REQUIRE(
        owner, node.isMap(),
        "the node to read is not a map of settings, or its file is missing; give the one that "
        "write() or save() filled");
}

FileNode MapReader::find(const char* key)
{
    keys_.emplace_back(key);
    return soleEntry(owner_, node_, key);
}

FileNode MapReader::findMap(const char* key)
{
    const FileNode node = find(key);
    // NOLINTNEXTLINE(readability-container-size-empty): FileNode's empty() asks something else.
    if (node.size() == 0 || wordOf(node) == "NULL" || wordOf(node) == "~")
        return {};
    OCLFEAT_REQUIRE(owner_, node.isMap(),
                    "the stored %s is not a map; indent its settings under it", key);
    return node;
}

void MapReader::operator()(const char* key, String& value)
{
    if (const FileNode node = find(key); node.isString())
        value = node.string();
}

void MapReader::operator()(const char* key, int& value)
{
    if (const FileNode node = find(key); !node.empty()) {
        const std::optional<int> whole = wholeOf(node);
        if (!whole)
            refuse(owner_, format("the stored %s is not a whole number within %d and %d", key,
                                  INT_MIN, INT_MAX));
        value = *whole;
    }
}

void MapReader::operator()(const char* key, double& value)
{
    if (const FileNode node = find(key); !node.empty()) {
        const std::optional<double> number = numberOf(node);
        if (!number)
            refuse(owner_, format("the stored %s is not a number; write one such as 1.5", key));
        value = *number;
    }
}

void MapReader::operator()(const char* key, float& value)
{
    double wide = value;
    (*this)(key, wide);
    value = static_cast<float>(wide);
}

void MapReader::operator()(const char* key, bool& value)
{
    const FileNode node = find(key);
    if (node.empty())
        return;
    const String word = wordOf(node);
    value = wholeOf(node) == 1 || word == "TRUE" || word == "YES" || word == "ON";
    OCLFEAT_REQUIRE(owner_,
                    value || wholeOf(node) == 0 || word == "FALSE" || word == "NO" || word == "OFF",
                    "the stored %s is neither true nor false; write one of those, or 1 or 0", key);
}

void MapReader::operator()(const char* key, Size& value)
{
    const FileNode node = find(key);
    if (node.empty())
        return;
    const auto side = [&](int index) {
        const std::optional<int> whole =
            node.isSeq() && node.size() == 2 ? wholeOf(node[index]) : std::nullopt;
        if (!whole)
            refuse(owner_, format("the stored %s is not a size; write it as [width, height]", key));
        return *whole;
    };
    value = {side(0), side(1)};
}

int MapReader::choiceOf(const char* key, const FileNode& node, const ValueNames& names) const
{
    const int last = static_cast<int>(names.size()) - 1;
    String choices;
    String numbers;
    for (int value = 0; value <= last; ++value) {
        if (!names[value])
            continue;
        if (wholeOf(node) == value || wordOf(node) == names[value])
            return value;
        const String separator = choices.empty() ? "" : value == last ? " or " : ", ";
        choices += separator + names[value];
        numbers += separator + std::to_string(value);
    }
    refuse(owner_, format("the stored %s is not one of its values; write %s, which are %s", key,
                          choices.c_str(), numbers.c_str()));
}

void MapReader::checkKeys() const
{
    bool hasKnownKey = false;
    std::vector<String> problems;
    for (const String& key : node_.keys()) {
        if (has(keys_, key)) {
            hasKnownKey = true;
        } else if (has(format_, key)) {
            refuse(owner_,
                   format(R"(the key "%s" belongs in another map; indent it as save() does)",
                          key.c_str()));
        } else if (key != "format" && key != "name") {
            const String& nearest = *std::min_element(
                keys_.begin(), keys_.end(), [&](const String& a, const String& b) {
                    return editsBetween(key, a) < editsBetween(key, b);
                });
            problems.push_back(format(R"(the stored key "%s" is unknown; the nearest is "%s")",
                                      key.c_str(), nearest.c_str()));
            CV_LOG_WARNING(nullptr, "oclfeat::" << owner_ << ": " << problems.back());
        }
    }
    OCLFEAT_REQUIRE(owner_, hasKnownKey, "the map holds none of its settings, such as \"%s\"%s%s",
                    keys_.front().c_str(), problems.empty() ? "" : ": ",
                    problems.empty() ? "" : problems.front().c_str());
}

} // namespace cv::oclfeat
