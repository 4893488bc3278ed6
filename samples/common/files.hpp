// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <opencv2/core.hpp>

#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

namespace samples {

namespace fs = std::filesystem;

/// A problem with one file, which the message names.
class FileError : public std::runtime_error {
public:
    FileError(const fs::path& path, const std::string& problem)
        : std::runtime_error(path.string() + ": " + problem)
    {
    }
};

/// What errno says.
std::string lastSystemError();

/// Whether the extension, in either case, is that of a picture format.
bool hasPictureExtension(const fs::path& path);

/// Sorts with the numbers in the names compared by value: 9.png comes before 10.png, and 0.15.png
/// before 0.2.png. Digits after a point count whole if the names show them to be a counter, as
/// 1.9.png beside 1.10.png does, or if there are several points, as in a date.
void sortByNumber(std::vector<fs::path>& paths);

/// A folder's entries sorted by number, without the hidden ones.
std::vector<fs::path> listFolder(const fs::path& folder);

/// Those of listFolder that are named like pictures.
std::vector<fs::path> listPictures(const fs::path& folder);

/// Throws FileError unless the path is a file that can be read and is not empty.
void requireReadable(const fs::path& path);

/// The picture after its EXIF rotation: grey, BGR or BGRA, in the file's own depth.
cv::Mat readPicture(const fs::path& path);

/// What a viewer shows of the picture, as CV_8UC1.
cv::Mat readGrey(const fs::path& path);

struct NumberLine {
    std::string place; ///< Such as "line 3: ", to begin a message with.
    std::string label; ///< Such as "P0:", or empty.
    std::vector<double> values;
};

/// The lines that hold numbers, between spaces, commas or semicolons. `#` starts a comment.
std::vector<NumberLine> readNumbers(const fs::path& path);

/// In the format that the extension names.
std::vector<uchar> encodePicture(const fs::path& path, const cv::Mat& picture);

/// Throws FileError if what encodePicture gave cannot be read. Some codecs go through a temporary
/// file, and do not notice when a full disk cuts that short.
cv::Mat readBack(const fs::path& path, const std::vector<uchar>& bytes);

/// Throws FileError unless the format that the extension names holds the picture's depth, its
/// colour and its transparency, if it has any.
void requireFormatHolds(const fs::path& path, const cv::Mat& picture);

/// Makes a folder and its parents, unless it is there.
void makeFolder(const fs::path& folder);

} // namespace samples
