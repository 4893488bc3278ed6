// SPDX-License-Identifier: Apache-2.0
#include "call/settings_text.hpp"

#include <algorithm>
#include <string_view>

namespace cv::oclfeat {
namespace {

using std::string;
using std::string_view;

constexpr size_t NONE = string::npos;
constexpr const char* BLANKS = " \t";

bool startsWith(string_view text, string_view start)
{
    return text.substr(0, start.size()) == start;
}

size_t indentOf(string_view line)
{
    return std::min(line.find_first_not_of(BLANKS), line.size());
}

/// Converts UTF-16 to ASCII. Keys and values are ASCII, so any other character becomes '?'.
string narrowed(const string& utf16)
{
    const size_t low = utf16[0] == '\xff' ? 0 : 1;
    string text;
    for (size_t i = 2; i + 1 < utf16.size(); i += 2)
        text += utf16[i + 1 - low] == 0 && (utf16[i + low] & 0x80) == 0 ? utf16[i + low] : '?';
    return text;
}

/// The parser takes 035 as octal, and wraps what does not fit an int. It leaves a string alone.
bool isMisreadNumber(string_view word)
{
    word.remove_prefix(startsWith(word, "-") || startsWith(word, "+") ? 1 : 0);
    const bool isHex = startsWith(word, "0x") || startsWith(word, "0X");
    constexpr size_t safeLength = 9;
    return word.find_first_not_of(isHex ? "0123456789abcdefABCDEFxX" : "0123456789") == NONE &&
           (word.size() > safeLength || (!isHex && word.size() > 1 && word[0] == '0'));
}

/// Returns the line without its YAML comment, and with misread numbers in quotes.
string respelledLine(string_view line, Syntax syntax)
{
    const bool isYaml = syntax == Syntax::YAML;
    const string_view marks = syntax == Syntax::XML ? "<>=" : ":,[]{}";
    const string wordEnds = string(marks) + BLANKS;
    string out(line.substr(0, indentOf(line)));
    bool startsValue = true;
    for (size_t at = out.size(), end = 0; at < line.size(); at = end) {
        const char first = line[at];
        end = at + 1;
        if (isYaml && first == '#' && (at == 0 || line[at - 1] == ' ' || line[at - 1] == '\t'))
            break;
        if (wordEnds.find(first) != NONE) {
            out += first == '\t' ? ' ' : first;
            startsValue = startsValue || marks.find(first) != NONE;
        } else if (startsValue && (first == '"' || first == '\'')) {
            while (end < line.size() && line[end] != first)
                end += first == '"' && line[end] == '\\' ? 2 : 1;
            ++end;
            // The parser would treat a key's quotes as part of its name.
            const bool isKey = isYaml && end < line.size() && line[end] == ':';
            out += isKey ? line.substr(at + 1, end - at - 2) : line.substr(at, end - at);
        } else {
            end = line.find_first_of(wordEnds, at);
            const string word(line.substr(at, end - at));
            out += startsValue && isMisreadNumber(word) ? '"' + word + '"' : word;
            startsValue = !isYaml || (startsValue && word == "-");
        }
    }
    return out.erase(out.find_last_not_of(BLANKS) + 1);
}

/// Merges all YAML documents into one, gives a key without a value an empty map, and indents a list
/// that starts in the same column as its key.
void respellBlocks(std::vector<string>& lines)
{
    string* openKey = nullptr; // The line before, if it ends in a colon.
    size_t listIndent = NONE;
    for (string& line : lines) {
        if (startsWith(line, "%") || line == "---" || line == "...")
            line.clear();
        if (line.empty())
            continue;
        const size_t indent = indentOf(line);
        const bool isItem = startsWith(string_view(line).substr(indent), "- ");
        if (openKey && isItem && indent == indentOf(*openKey))
            listIndent = std::min(listIndent, indent);
        else if (openKey && indent + (listIndent < indent ? 1 : 0) <= indentOf(*openKey))
            *openKey += " {}";
        if (indent < listIndent || (indent == listIndent && !isItem))
            listIndent = NONE;
        else
            line.insert(0, " ");
        openKey = line.back() == ':' ? &line : nullptr;
    }
    if (openKey)
        *openKey += " {}";
}

} // namespace

SettingsText::SettingsText(string bytes)
{
    if (startsWith(bytes, "\xff\xfe") || startsWith(bytes, "\xfe\xff"))
        bytes = narrowed(bytes);
    if (startsWith(bytes, "\xef\xbb\xbf"))
        bytes.erase(0, 3);
    std::replace(bytes.begin(), bytes.end(), '\0', '\1'); // The parser silently stops at a NUL.
    for (size_t at = 0; at < bytes.size();) {
        const size_t end = std::min(bytes.find_first_of("\r\n", at), bytes.size());
        lines.push_back(bytes.substr(at, end - at));
        at = end + (bytes.compare(end, 2, "\r\n") == 0 ? 2 : 1);
    }
    if (const size_t first = bytes.find_first_not_of(" \t\r\n"); first != NONE)
        syntax = bytes[first] == '<'                          ? Syntax::XML
                 : bytes[first] == '{' || bytes[first] == '/' ? Syntax::JSON
                                                              : Syntax::YAML;
}

string SettingsText::respelled() const
{
    std::vector<string> own;
    own.reserve(lines.size());
    for (const string& line : lines) {
        own.push_back(respelledLine(line, syntax));
        if (const size_t start = own.back().find("<?xml"); syntax == Syntax::XML && start != NONE)
            own.back().erase(start, own.back().find("?>") + 2 - start);
    }
    if (syntax == Syntax::YAML)
        respellBlocks(own);
    string text = syntax == Syntax::YAML   ? "%YAML:1.0\n"
                  : syntax == Syntax::JSON ? "{ \"file\":\n"
                                           : "<?xml version=\"1.0\"?>\n";
    for (const string& line : own)
        text += line + '\n';
    return syntax == Syntax::JSON ? text + "}\n" : text;
}

} // namespace cv::oclfeat
