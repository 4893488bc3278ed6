// SPDX-License-Identifier: Apache-2.0
#include "repeatability/pairs.hpp"

#include <regex>

namespace samples {
namespace {

/// The N of H1toNp or H1toNp.txt; empty for any other name.
std::string secondViewNumber(const fs::path& file)
{
    static const std::regex form(R"(h1to(\d+)p(\.txt)?)", std::regex::icase);
    const std::string name = file.filename().string();
    std::smatch match;
    return std::regex_match(name, match, form) ? match.str(1) : "";
}

cv::Mat readView(const fs::path& folder, const std::string& number)
{
    const std::string stem = "img" + number;
    for (const fs::path& entry : listFolder(folder)) {
        if (hasPictureExtension(entry) && cv::toLowerCase(entry.stem().string()) == stem)
            return readGrey(entry);
    }
    throw FileError(folder / stem, "there is no picture of this name");
}

cv::Matx33d readHomography(const fs::path& path)
{
    std::vector<double> numbers;
    for (const NumberLine& line : readNumbers(path))
        numbers.insert(numbers.end(), line.values.begin(), line.values.end());
    if (numbers.size() != 9)
        throw FileError(path,
                        cv::format("holds %zu numbers; a homography is 9, with decimal points",
                                   numbers.size()));
    const cv::Matx33d homography(numbers.data());
    if (cv::determinant(homography) == 0)
        throw FileError(path, "the homography has no inverse");
    return homography;
}

} // namespace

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
