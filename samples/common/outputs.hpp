// SPDX-License-Identifier: Apache-2.0
// A file that the user named is replaced unless it is an input. One that the program named is
// replaced or deleted only if it has a mark: an empty file in the folder .written-by-oclfeat beside
// it, named after the digest of its name and content.
#pragma once

#include "../../modules/oclfeat/src/call/whole_file.hpp"
#include "common/files.hpp"

#include <cstdint>
#include <map>

namespace samples {

/// Throws before the work if its results cannot be kept, and changes no file. An output is never
/// one of the program's inputs, under any of its names.
class Outputs {
public:
    explicit Outputs(const std::vector<fs::path>& inputs);

    /// For a file that the user named.
    void requireWritable(const fs::path& path) const;
    /// For one that the program named.
    void claim(const fs::path& path) const;

private:
    /// By size, so that an output is not compared with each of thousands of frames.
    std::multimap<std::uintmax_t, fs::path> inputs_;
};

/// A WholeFile that the program named, and that a later run recognises.
class OwnFile {
public:
    explicit OwnFile(const fs::path& path);

    OwnFile& write(std::string_view bytes);
    /// Call it once, after the last write. Throws FileError if the path holds a file without a
    /// mark.
    void commit();

private:
    fs::path path_;
    cv::oclfeat::WholeFile file_;
    std::uint64_t digest_;
};

/// Whether the path holds what an OwnFile left there.
bool isOwn(const fs::path& path);

void removeIfOwn(const fs::path& path);

/// Writes to a file that the user named, in the format of its extension.
void writePicture(const fs::path& path, const cv::Mat& picture);

/// Writes a PNG or JPEG file that the program named.
void writeOwnPicture(const fs::path& path, const cv::Mat& picture);

} // namespace samples
