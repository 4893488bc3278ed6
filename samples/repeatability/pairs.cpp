// SPDX-License-Identifier: Apache-2.0
#include "repeatability/pairs.hpp"

#include "common/display.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <sstream>

namespace samples {
namespace {

/// The N of H1toNp or H1toNp.txt; empty for any other name.
std::string secondViewNumber(const fs::path& file)
{
    const std::string prefix = "h1to";
    const std::string name = lowerCase(file.filename().string());
    const size_t end = name.find_first_not_of("0123456789", prefix.size());
    if (name.rfind(prefix, 0) != 0 || end == std::string::npos ||
        (name.substr(end) != "p" && name.substr(end) != "p.txt")) {
        return "";
    }
    return name.substr(prefix.size(), end - prefix.size());
}

cv::Mat readView(const fs::path& folder, const std::string& number)
{
    const std::string stem = "img" + number;
    for (const fs::path& entry : listFolder(folder)) {
        if (hasPictureExtension(entry) && lowerCase(entry.stem().string()) == stem)
            return toGrey(toBgr8(readPicture(entry)));
    }
    throw FileError(folder / stem, "there is no picture of this name");
}

/// Nine numbers between spaces, commas or semicolons. `#` starts a comment.
cv::Matx33d readHomography(const fs::path& path)
{
    requireReadable(path);
    const std::string byteOrderMark = "\xEF\xBB\xBF";
    std::ifstream file(path);
    std::vector<double> numbers;
    int lineNumber = 1;
    for (std::string line; std::getline(file, line); ++lineNumber) {
        if (line.find('\0') != std::string::npos)
            throw FileError(path, "is not plain text; save it as UTF-8");
        if (line.rfind(byteOrderMark, 0) == 0)
            line.erase(0, byteOrderMark.size());
        std::replace_if(
            line.begin(), line.end(), [](char c) { return c == ',' || c == ';'; }, ' ');
        std::istringstream words(line);
        for (std::string word; words >> word && word[0] != '#';) {
            char* end = nullptr;
            numbers.push_back(std::strtod(word.c_str(), &end));
            if (*end != '\0' || !std::isfinite(numbers.back()))
                throw FileError(
                    path, cv::format("line %d: '%.40s' is not a number", lineNumber, word.c_str()));
        }
    }
    if (numbers.size() != 9) {
        throw FileError(path, cv::format("holds %d numbers; a homography is 9, with decimal points",
                                         static_cast<int>(numbers.size())));
    }
    const cv::Matx33d homography(numbers.data());
    if (cv::determinant(homography) == 0)
        throw FileError(path, "the homography has no inverse");
    return homography;
}

} // namespace

cv::Point2f project(const cv::Matx33d& homography, cv::Point2f point)
{
    const cv::Vec3d p = homography * cv::Vec3d(point.x, point.y, 1);
    return cv::Point2d(p[0] / p[2], p[1] / p[2]);
}

std::vector<fs::path> findHomographies(const fs::path& folder)
{
    std::vector<fs::path> found;
    for (const fs::path& entry : listFolder(folder)) {
        for (const fs::path& file :
             fs::is_directory(entry) ? listFolder(entry) : std::vector{entry}) {
            if (!secondViewNumber(file).empty())
                found.push_back(file);
        }
    }
    if (found.empty())
        throw FileError(folder, "holds no homography such as H1to2p, and nor do its subfolders");
    return found;
}

ViewPair readPair(const fs::path& homographyFile)
{
    const fs::path folder = homographyFile.parent_path();
    const std::string number = secondViewNumber(homographyFile);
    return {fs::canonical(folder).filename().string() + " 1-" + number, readView(folder, "1"),
            readView(folder, number), readHomography(homographyFile)};
}

} // namespace samples
