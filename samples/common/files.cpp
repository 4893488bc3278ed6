// SPDX-License-Identifier: Apache-2.0
#include "common/files.hpp"

#include "common/codec_messages.hpp"
#include "common/display.hpp"

#include <opencv2/imgcodecs.hpp>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <set>
#include <system_error>
#include <utility>

namespace samples {
namespace {

std::string lastSystemError()
{
    return std::generic_category().message(errno);
}

/// The name with every number padded to one length, so that text order is number order.
std::string numberSortKey(const std::string& name)
{
    constexpr size_t paddedDigits = 32;
    std::string key;
    for (size_t at = 0; at < name.size();) {
        const size_t digits = std::min(name.find_first_not_of("0123456789", at), name.size()) - at;
        if (digits > 0 && digits < paddedDigits)
            key.append(paddedDigits - digits, '0');
        const size_t taken = std::max<size_t>(digits, 1);
        key.append(name, at, taken);
        at += taken;
    }
    return lowerCase(key);
}

cv::Mat decode(const fs::path& path, int flags)
{
    cv::Mat picture;
    const std::string messages =
        captureCodecMessages([&] { picture = cv::imread(path.string(), flags); });
    // libjpeg fills in what a cut-off file lacks with grey, and only warns.
    if (lowerCase(messages).find("premature end") != std::string::npos)
        throw FileError(path, "the picture is cut short");
    return picture;
}

bool isJpeg(const fs::path& path)
{
    std::ifstream file(path, std::ios::binary);
    return file.get() == 0xFF && file.get() == 0xD8;
}

/// OpenCV applies the EXIF orientation only where it also drops alpha, and does not tell the tag.
/// This finds which of the eight orientations it applied, and turns the BGRA picture alike.
cv::Mat turnedLike(const cv::Mat& upright, cv::Mat stored)
{
    for (int orientation = 0; orientation < 8; ++orientation) {
        const cv::Mat colour = withoutAlpha(stored);
        if (colour.size() == upright.size() && colour.type() == upright.type() &&
            cv::norm(colour, upright, cv::NORM_INF) == 0) {
            break;
        }
        // Alternating the two visits every orientation and ends at the first.
        cv::Mat next;
        if (orientation % 2 == 0)
            cv::flip(stored, next, 1);
        else
            cv::transpose(stored, next);
        stored = next;
    }
    return stored;
}

std::vector<uchar> encode(const fs::path& path, const cv::Mat& picture)
{
    const std::string extension = lowerCase(path.extension().string());
    if (extension.empty() || !cv::haveImageWriter(extension))
        throw FileError(path, "the name has no known picture extension; end it in .png, for one");
    // OpenCV's default for colour floats in TIFF is a lossy code.
    std::vector<int> settings;
    if (picture.depth() == CV_32F && extension.rfind(".tif", 0) == 0)
        settings = {cv::IMWRITE_TIFF_COMPRESSION, 1};
    std::vector<uchar> bytes;
    bool encoded = false;
    captureCodecMessages([&] { encoded = cv::imencode(extension, picture, bytes, settings); });
    if (!encoded)
        throw FileError(path, "this format cannot hold the picture; use .png or .tif");
    return bytes;
}

} // namespace

std::string lowerCase(std::string text)
{
    std::transform(text.begin(), text.end(), text.begin(),
                   [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
    return text;
}

bool hasPictureExtension(const fs::path& path)
{
    static const std::set<std::string> extensions = {
        ".avif", ".bmp", ".exr", ".hdr", ".jp2", ".jpe", ".jpeg", ".jpg",  ".pam",
        ".pbm",  ".pfm", ".pgm", ".png", ".pnm", ".ppm", ".tif",  ".tiff", ".webp"};
    return extensions.count(lowerCase(path.extension().string())) != 0;
}

void sortByNumber(std::vector<fs::path>& paths)
{
    std::vector<std::pair<std::string, fs::path>> keyed;
    keyed.reserve(paths.size());
    for (const fs::path& path : paths)
        keyed.emplace_back(numberSortKey(path.string()), path);
    std::sort(keyed.begin(), keyed.end());
    for (size_t i = 0; i < paths.size(); ++i)
        paths[i] = keyed[i].second;
}

std::vector<fs::path> listFolder(const fs::path& folder)
{
    std::error_code error;
    std::vector<fs::path> entries;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
        if (entry.path().filename().string().front() != '.')
            entries.push_back(entry.path());
    }
    if (error)
        throw FileError(folder, "cannot be read: " + error.message());
    sortByNumber(entries);
    return entries;
}

void requireReadable(const fs::path& path)
{
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error)
        throw FileError(path, "cannot be read: " + error.message());
    if (!fs::is_regular_file(status))
        throw FileError(path,
                        fs::is_directory(status) ? "is a folder, not a file" : "is not a file");
    if (!std::ifstream(path))
        throw FileError(path, "cannot be read: " + lastSystemError());
    if (fs::file_size(path, error) == 0)
        throw FileError(path, "the file is empty");
}

cv::Mat readPicture(const fs::path& path)
{
    requireReadable(path);
    cv::Mat upright = decode(path, cv::IMREAD_ANYDEPTH | cv::IMREAD_ANYCOLOR);
    if (!isJpeg(path)) {
        const cv::Mat stored = decode(path, cv::IMREAD_UNCHANGED);
        if (stored.channels() == 4)
            return turnedLike(upright, stored);
    }
    if (upright.empty())
        throw FileError(path, "is damaged, or is not a picture that this OpenCV reads");
    return upright;
}

void requireFormatHolds(const fs::path& path, const cv::Mat& picture)
{
    cv::Mat probe(32, 32, picture.type(), cv::Scalar::all(0));
    const std::vector<uchar> bytes = encode(path, probe);
    captureCodecMessages([&] { probe = cv::imdecode(bytes, cv::IMREAD_UNCHANGED); });
    if (probe.depth() != picture.depth()) {
        throw FileError(path, cv::format("this format cannot hold %d-bit samples; use %s",
                                         static_cast<int>(picture.elemSize1()) * 8,
                                         picture.depth() == CV_16U ? ".png or .tif" : ".tif"));
    }
    if (probe.channels() != 4 && hasTransparency(picture))
        throw FileError(path, "this format cannot hold transparency; use .png or .tif");
}

void makeFolder(const fs::path& folder)
{
    std::error_code error;
    fs::create_directories(folder, error);
    if (error)
        throw FileError(folder, "cannot be made a folder: " + error.message());
}

Outputs::Outputs(const std::vector<fs::path>& inputs)
{
    for (const fs::path& input : inputs) {
        std::error_code missing;
        const std::uintmax_t size = fs::file_size(input, missing);
        if (!missing)
            inputs_.emplace(size, input);
    }
}

std::ofstream Outputs::open(const fs::path& path, std::ios::openmode mode) const
{
    std::error_code missing;
    const auto [first, last] = inputs_.equal_range(fs::file_size(path, missing));
    for (auto input = first; input != last; ++input) {
        if (fs::equivalent(path, input->second, missing))
            throw FileError(path, "is an input and is not overwritten; write somewhere else");
    }
    std::ofstream stream(path, std::ios::binary | mode);
    if (!stream)
        throw FileError(path, "cannot be written: " + lastSystemError());
    return stream;
}

void Outputs::requireWritable(const fs::path& path) const
{
    std::error_code ignored;
    const bool existed = fs::exists(fs::symlink_status(path, ignored));
    open(path, std::ios::app).close();
    if (!existed)
        fs::remove(path, ignored);
}

std::ofstream Outputs::create(const fs::path& path) const
{
    return open(path, std::ios::trunc);
}

void Outputs::flush(std::ofstream& stream, const fs::path& path)
{
    if (!stream.flush())
        throw FileError(path, "cannot be written: " + lastSystemError());
}

void Outputs::writePicture(const fs::path& path, const cv::Mat& picture) const
{
    const std::vector<uchar> bytes = encode(path, picture);
    std::ofstream stream = create(path);
    stream.write(reinterpret_cast<const char*>(bytes.data()),
                 static_cast<std::streamsize>(bytes.size()));
    flush(stream, path);
}

} // namespace samples
