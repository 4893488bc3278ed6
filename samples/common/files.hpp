// SPDX-License-Identifier: Apache-2.0
#ifndef OCLFEAT_SAMPLES_FILES_HPP
#define OCLFEAT_SAMPLES_FILES_HPP

#include <opencv2/core.hpp>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <map>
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

std::string lowerCase(std::string text);

/// Whether the extension, in either case, is that of a picture format.
bool hasPictureExtension(const fs::path& path);

/// A folder's entries sorted by number, without the hidden ones.
std::vector<fs::path> listFolder(const fs::path& folder);

/// Those of listFolder that are named like pictures.
std::vector<fs::path> listPictures(const fs::path& folder);

/// Throws FileError unless the path is a file that can be read and is not empty.
void requireReadable(const fs::path& path);

/// The picture turned upright: grey, BGR or BGRA, in the file's own depth.
cv::Mat readPicture(const fs::path& path);

/// Throws FileError unless the format that the extension names holds the picture's depth, its
/// colour and its transparency, if it has any.
void requireFormatHolds(const fs::path& path, const cv::Mat& picture);

/// Makes a folder and its parents, unless it is there.
void makeFolder(const fs::path& folder);

/// Writes files, and never over one of the program's inputs under any of its names.
class Outputs {
public:
    explicit Outputs(const std::vector<fs::path>& inputs);

    /// Throws FileError if writing would. An existing file is left as it is.
    void requireWritable(const fs::path& path) const;
    /// Opens a file for writing. Hand the stream to flush() to learn whether that succeeded.
    std::ofstream create(const fs::path& path) const;
    static void flush(std::ofstream& stream, const fs::path& path);
    /// Writes in the format that the extension names.
    void writePicture(const fs::path& path, const cv::Mat& picture) const;
    /// Deletes earlier results; none if one of them is an input.
    void remove(const std::vector<fs::path>& paths) const;

private:
    void requireNoInput(const fs::path& path) const;
    std::ofstream open(const fs::path& path, std::ios::openmode mode) const;

    /// By size, so that an output is not compared with each of thousands of frames.
    std::multimap<std::uintmax_t, fs::path> inputs_;
};

} // namespace samples

#endif
