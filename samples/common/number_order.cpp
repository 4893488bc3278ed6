// SPDX-License-Identifier: Apache-2.0
// The order of file names that hold numbers.
#include "common/files.hpp"

#include <algorithm>
#include <utility>

namespace samples {
namespace {

constexpr const char* digitSet = "0123456789";

/// A run of digits, with the text before it.
struct Piece {
    std::string text;
    std::string digits;
    bool mayBeFraction = false; ///< It follows the one point of a number.
};

std::vector<Piece> piecesOf(const std::string& name)
{
    std::vector<Piece> pieces;
    for (size_t at = 0; at < name.size();) {
        const size_t begin = std::min(name.find_first_of(digitSet, at), name.size());
        const size_t end = std::min(name.find_first_not_of(digitSet, begin), name.size());
        pieces.push_back({name.substr(at, begin - at), name.substr(begin, end - begin)});
        at = end;
    }
    const auto followsPoint = [&](size_t i) {
        return i > 0 && i < pieces.size() && pieces[i].text == "." && !pieces[i].digits.empty();
    };
    for (size_t i = 1; i < pieces.size(); ++i)
        pieces[i].mayBeFraction = followsPoint(i) && !followsPoint(i - 1) && !followsPoint(i + 1);
    return pieces;
}

/// Only a counter or a fixed width ends in a needless zero, and only a fraction starts with one.
bool areCounters(const std::vector<std::vector<Piece>>& names)
{
    bool endsInZero = false;
    bool startsWithZero = false;
    for (const std::vector<Piece>& pieces : names) {
        for (const Piece& piece : pieces) {
            if (piece.mayBeFraction && piece.digits.size() > 1) {
                endsInZero = endsInZero || piece.digits.back() == '0';
                startsWithZero = startsWithZero || piece.digits.front() == '0';
            }
        }
    }
    return endsInZero && !startsWithZero;
}

/// Every number gets as many digits before and after its point, so that text order is number order.
std::string sortKeyOf(const std::vector<Piece>& pieces, bool hasFractions)
{
    constexpr size_t paddedDigits = 32;
    std::string key;
    for (const auto& [text, digits, mayBeFraction] : pieces) {
        const std::string padding(paddedDigits - std::min(digits.size(), paddedDigits), '0');
        if (hasFractions && mayBeFraction)
            key.replace(key.size() - paddedDigits, paddedDigits, digits + padding);
        else if (digits.empty())
            key += text;
        else
            key.append(text).append(padding).append(digits).append(paddedDigits, '0');
    }
    return cv::toLowerCase(key);
}

} // namespace

void sortByNumber(std::vector<fs::path>& paths)
{
    std::vector<std::vector<Piece>> names;
    names.reserve(paths.size());
    for (const fs::path& path : paths)
        names.push_back(piecesOf(path.filename().string()));
    const bool hasFractions = !areCounters(names);

    std::vector<std::pair<std::string, fs::path>> keyed;
    keyed.reserve(paths.size());
    for (const fs::path& path : paths)
        keyed.emplace_back(sortKeyOf(piecesOf(path.string()), hasFractions), path);
    std::sort(keyed.begin(), keyed.end());
    for (size_t i = 0; i < paths.size(); ++i)
        paths[i] = keyed[i].second;
}

} // namespace samples
