// SPDX-License-Identifier: Apache-2.0
#include "call/settings_file.hpp"

#include "call/settings_text.hpp"
#include "call/stored.hpp"
#include "call/whole_file.hpp"

#include <opencv2/oclfeat/limits.hpp>
#include <opencv2/oclfeat/settings.hpp>

#include <array>
#include <fstream>

namespace cv::oclfeat {
namespace {

/// Reads the file directly, because FileStorage treats parts of a file name as options.
String contentsOf(const String& path, size_t mostBytes)
{
    std::ifstream file(pathOf(path), std::ios::binary);
    String bytes;
    std::array<char, 4096> chunk{};
    while (file && bytes.size() <= mostBytes)
        bytes.append(chunk.data(), file.read(chunk.data(), chunk.size()).gcount());
    OCLFEAT_REQUIRE(path.c_str(), !bytes.empty(), "cannot be read, or is empty");
    OCLFEAT_REQUIRE(path.c_str(), bytes.size() <= mostBytes, "it has over %zu bytes", mostBytes);
    return bytes;
}

[[noreturn]] void refuseSyntax(const String& path, const SettingsText& text, size_t line,
                               const String& complaint)
{
    constexpr size_t shown = 80;
    line = std::clamp<size_t>(line, 1, std::max<size_t>(text.lines.size(), 1));
    String typed = text.lines.empty() ? "" : text.lines[line - 1].substr(0, shown);
    std::replace_if(
        typed.begin(), typed.end(), [](uchar c) { return c != '\t' && (c < ' ' || c > '~'); }, '?');
    const char* const form =
        text.syntax == Syntax::YAML
            ? "as key: value on a line of its own, indented by spaces, and a size as [32, 32]"
        : text.syntax == Syntax::JSON
            ? R"(as "key": value within the outer braces, with commas between them)"
            : "as <key>value</key> within <opencv_storage>";
    refuse(path.c_str(), format("it is damaged at or just before line %zu, `%s` (%s); write each "
                                "setting %s",
                                line, typed.c_str(), complaint.c_str(), form));
}

/// The parser reports "SOURCE(LINE): COMPLAINT", in a field that depends on OpenCV's version.
[[noreturn]] void refuseSyntax(const String& path, const SettingsText& text, const Exception& error)
{
    for (const String& report : {error.err, error.func})
        if (const size_t end = report.rfind("): "); end != String::npos)
            refuseSyntax(path, text,
                         std::strtoul(&report[report.rfind('(', end) + 1], nullptr, 10) - 1,
                         report.substr(end + 3));
    refuseSyntax(path, text, 1, error.err);
}

/// Wraps the text as a gzip file of one stored block (RFC 1951 and 1952). OpenCV has zlib, but uses
/// it only to write a file in place, and reports no failure.
String asGzip(const String& text)
{
    CV_Assert(text.size() <= USHRT_MAX);
    uint32_t crc = ~0U;
    for (const uchar byte : text) {
        crc ^= byte;
        for (int bit = 0; bit < CHAR_BIT; ++bit)
            crc = crc >> 1U ^ (crc % 2 * 0xedb88320U);
    }
    const auto word = [](uint32_t value) {
        return String{static_cast<char>(value), static_cast<char>(value >> 8U),
                      static_cast<char>(value >> 16U), static_cast<char>(value >> 24U)};
    };
    const auto size = static_cast<uint32_t>(text.size());
    return word(0x088b1f) + word(0) + String{0, '\xff', 1} + word(size | ~size << 16U) + text +
           word(~crc) + word(size);
}

void readUnder(const String& name, const FileNode& root, const String& path, Algorithm& algorithm)
{
    try {
        // The object looks up its default name itself, and rejects its keys outside that map.
        const bool isOwn =
            name.empty() || (name == algorithm.getDefaultName() && root[name].isMap());
        algorithm.read(isOwn ? root : soleEntry("readSettings", root, name));
    } catch (const Exception& error) {
        refuse(path.c_str(), error.err);
    }
}

} // namespace

SettingsFile::SettingsFile(const String& path, size_t mostBytes)
    : SettingsFile(path, contentsOf(path, mostBytes))
{
}

SettingsFile::SettingsFile(const String& path, String bytes)
{
    if (bytes.rfind("\x1f\x8b", 0) == 0) { // Only FileStorage has zlib.
        OCLFEAT_REQUIRE(path.c_str(), storage_.open(pathOf(path).string(), FileStorage::READ),
                        "OpenCV cannot open it; unpack it, or rename it to plain ASCII");
        root_ = storage_.root();
        return;
    }
    const SettingsText text(std::move(bytes));
    try {
        storage_.open(text.respelled(), FileStorage::READ | FileStorage::MEMORY);
    } catch (const Exception& error) {
        refuseSyntax(path, text, error);
    } catch (const std::logic_error& error) {
        refuseSyntax(path, text, 1, error.what());
    }
    root_ = storage_.root();
    if (text.syntax != Syntax::JSON)
        return;
    if (root_.size() > 1)
        refuseSyntax(path, text, SIZE_MAX, root_.keys()[1] + " follows the closing brace");
    root_ = root_["file"];
}

void readSettings(Algorithm& algorithm, const String& filename, const String& name)
{
    readUnder(name, SettingsFile(filename, MAX_SETTINGS_BYTES).root(), filename, algorithm);
}

bool readSettings(Algorithm& algorithm, const String& source, const String& name, bool isText)
{
    const String path = isText ? "the text" : source;
    const SettingsFile file(path, isText ? source : contentsOf(path, MAX_SETTINGS_BYTES));
    const FileNode root = file.root();
    const FileNode node = name.empty() ? *root.begin() : root[name];
    if (node.empty())
        return false;
    readUnder(node.isMap() || !name.empty() ? node.name() : "", root, path, algorithm);
    return true;
}

void writeSettings(const Algorithm& algorithm, const String& filename, const String& name)
{
    const std::filesystem::path path = pathOf(toLowerCase(filename));
    const bool compresses = path.extension() == ".gz";
    const String extension = (compresses ? path.stem() : path).extension().u8string();
    FileStorage storage(extension == ".xml" || extension == ".json" ? extension : ".yml",
                        FileStorage::WRITE | FileStorage::MEMORY);
    if (!name.empty())
        storage << name << "{";
    algorithm.write(storage);
    if (!name.empty())
        storage << "}";
    const String text = storage.releaseAndGetString();
    WholeFile(filename).write(compresses ? asGzip(text) : text).commit();
}

} // namespace cv::oclfeat
