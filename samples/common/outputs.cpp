// SPDX-License-Identifier: Apache-2.0
#include "common/outputs.hpp"

#include <fstream>

namespace samples {
namespace {

std::string_view viewOf(const std::vector<uchar>& bytes)
{
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// FNV-1a, which goes on from the digest of the bytes before.
std::uint64_t digestOf(std::string_view bytes, std::uint64_t digest = 0xCBF29CE484222325)
{
    for (const char byte : bytes)
        digest = (digest ^ static_cast<uchar>(byte)) * 0x100000001B3;
    return digest;
}

std::uint64_t digestOfName(const fs::path& path)
{
    return digestOf(path.filename().string() + '/');
}

fs::path markOf(const fs::path& path, std::uint64_t digest)
{
    return path.parent_path() / ".written-by-oclfeat" / std::to_string(digest);
}

/// The mark of the file that is there; empty if it has none.
fs::path findMark(const fs::path& path)
{
    std::error_code missing;
    if (!fs::is_regular_file(fs::symlink_status(path, missing)))
        return {};
    std::ifstream file(path, std::ios::binary);
    std::uint64_t digest = digestOfName(path);
    std::vector<char> block(1 << 16);
    while (file.read(block.data(), static_cast<std::streamsize>(block.size())).gcount() > 0)
        digest = digestOf({block.data(), static_cast<size_t>(file.gcount())}, digest);
    const fs::path mark = markOf(path, digest);
    return file.eof() && fs::exists(mark, missing) ? mark : fs::path();
}

/// The mark of the file that is there; empty if nothing is there.
fs::path requireMark(const fs::path& path)
{
    fs::path mark = findMark(path);
    std::error_code missing;
    if (mark.empty() && fs::exists(fs::symlink_status(path, missing)))
        throw FileError(path, "cannot be written: what is there is not an earlier run's result, or "
                              "has been changed; move it away, or give another folder to --out");
    return mark;
}

} // namespace

Outputs::Outputs(const std::vector<fs::path>& inputs)
{
    for (const fs::path& input : inputs) {
        std::error_code missing;
        const std::uintmax_t size = fs::file_size(input, missing);
        if (!missing)
            inputs_.emplace(size, input);
    }
}

void Outputs::requireWritable(const fs::path& path) const
{
    std::error_code missing;
    const auto [first, last] = inputs_.equal_range(fs::file_size(path, missing));
    for (auto input = first; input != last; ++input) {
        if (fs::equivalent(path, input->second, missing))
            throw FileError(path, "is an input and is not overwritten; write somewhere else");
    }
    if (!fs::is_fifo(path, missing)) // Its reader would take the trial for an empty result.
        const cv::oclfeat::WholeFile trial(path);
}

void Outputs::claim(const fs::path& path) const
{
    requireWritable(path);
    requireMark(path);
}

OwnFile::OwnFile(const fs::path& path) : path_(path), file_(path), digest_(digestOfName(path)) {}

OwnFile& OwnFile::write(std::string_view bytes)
{
    file_.write(bytes);
    digest_ = digestOf(bytes, digest_);
    return *this;
}

void OwnFile::commit()
{
    const fs::path oldMark = requireMark(path_);
    const fs::path mark = markOf(path_, digest_);
    if (mark == oldMark) {
        file_.commit();
        return;
    }
    // Both contents are marked during the change, so a run that is killed leaves a known file.
    makeFolder(mark.parent_path());
    if (!std::ofstream(mark, std::ios::app))
        throw FileError(mark, "cannot be written: " + lastSystemError());
    try {
        file_.commit();
    } catch (const cv::Exception&) {
        fs::remove(mark);
        throw;
    }
    fs::remove(oldMark);
}

bool isOwn(const fs::path& path)
{
    return !findMark(path).empty();
}

void removeIfOwn(const fs::path& path)
{
    const fs::path mark = findMark(path);
    if (mark.empty())
        return;
    fs::remove(path);
    fs::remove(mark);
}

void writePicture(const fs::path& path, const cv::Mat& picture)
{
    const std::vector<uchar> bytes = encodePicture(path, picture);
    readBack(path, bytes);
    cv::oclfeat::WholeFile(path).write(viewOf(bytes)).commit();
}

void writeOwnPicture(const fs::path& path, const cv::Mat& picture)
{
    OwnFile(path).write(viewOf(encodePicture(path, picture))).commit();
}

} // namespace samples
