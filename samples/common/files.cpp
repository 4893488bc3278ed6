// SPDX-License-Identifier: Apache-2.0
#include "common/files.hpp"

#include "common/display.hpp"
#include "common/program.hpp"

#include <opencv2/imgcodecs.hpp>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <iterator>
#include <set>
#include <sstream>
#include <string_view>
#include <system_error>
#include <utility>

namespace samples {
namespace {

/// Whether a JPEG or PNG file lacks its end marker. OpenCV fills in the rest of such a JPEG, and
/// reports success.
bool isCutShort(std::string_view file)
{
    if (file.rfind("\x89PNG", 0) == 0)
        return file.rfind("IEND") == std::string_view::npos;
    if (file.rfind("\xFF\xD8", 0) != 0)
        return false;
    // The segments before the scan can hold a thumbnail, with an end marker of its own.
    size_t at = 2;
    const auto byte = [&](size_t offset) { return static_cast<uchar>(file[at + offset]); };
    while (at + 4 <= file.size() && byte(0) == 0xFF && byte(1) != 0xDA)
        at += byte(1) == 0xFF ? 1 : 2 + 256 * byte(2) + byte(3);
    return file.find("\xFF\xD9", at) == std::string_view::npos;
}

/// Runs a codec, whose exceptions do not name the file.
template <typename Codec>
std::invoke_result_t<Codec> namingFile(const fs::path& path, const Codec& codec)
{
    try {
        return codec();
    } catch (const cv::Exception& error) {
        throw FileError(path, describe(error));
    }
}

} // namespace

std::string lastSystemError()
{
    return std::generic_category().message(errno);
}

bool hasPictureExtension(const fs::path& path)
{
    static const std::set<std::string> extensions = {
        ".avif", ".bmp", ".exr", ".hdr", ".jp2", ".jpe", ".jpeg", ".jpg",  ".pam",
        ".pbm",  ".pfm", ".pgm", ".png", ".pnm", ".ppm", ".tif",  ".tiff", ".webp"};
    return extensions.count(cv::toLowerCase(path.extension().string())) != 0;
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

std::vector<fs::path> listPictures(const fs::path& folder)
{
    std::vector<fs::path> paths = listFolder(folder);
    paths.erase(std::remove_if(paths.begin(), paths.end(), std::not_fn(hasPictureExtension)),
                paths.end());
    return paths;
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
    std::ifstream file(path, std::ios::binary);
    std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});
    if (isCutShort({bytes.data(), bytes.size()}))
        throw FileError(path, "the picture is cut short");
    // Given to imdecode, this flag does not involve GDAL. It is the only one that both keeps alpha
    // and applies the EXIF orientation.
    const cv::Mat encoded(1, static_cast<int>(bytes.size()), CV_8UC1, bytes.data());
    cv::Mat picture = namingFile(path, [&] { return cv::imdecode(encoded, cv::IMREAD_LOAD_GDAL); });
    if (picture.empty())
        throw FileError(path, "is damaged, or is not a picture that this OpenCV reads");
    if (picture.channels() == 2) // Grey with alpha.
        cv::extractChannel(picture, picture, 0);
    return picture;
}

cv::Mat readGrey(const fs::path& path)
{
    return toGrey(toBgr8(readPicture(path)));
}

std::vector<NumberLine> readNumbers(const fs::path& path)
{
    requireReadable(path);
    std::ifstream file(path);
    std::vector<NumberLine> lines;
    std::string text;
    for (int number = 1; std::getline(file, text); ++number) {
        if (text.find('\0') != std::string::npos)
            throw FileError(path, "is not plain text; save it as UTF-8");
        if (text.rfind("\xEF\xBB\xBF", 0) == 0) // A byte order mark.
            text.erase(0, 3);
        text = text.substr(0, text.find('#'));
        for (const char separator : {',', ';'})
            std::replace(text.begin(), text.end(), separator, ' ');
        NumberLine line{cv::format("line %d: ", number), {}, {}};
        const size_t labelEnd = text.find(':') + 1;
        std::istringstream(text.substr(0, labelEnd)) >> line.label;
        std::istringstream fields(text.substr(labelEnd));
        for (std::string field; fields >> field;) {
            std::istringstream digits(field);
            if (!(digits >> line.values.emplace_back()) || !digits.eof())
                throw FileError(path,
                                line.place + cv::format("'%.40s' is not a number", field.c_str()));
        }
        if (!line.values.empty())
            lines.push_back(line);
    }
    return lines;
}

std::vector<uchar> encodePicture(const fs::path& path, const cv::Mat& picture)
{
    const std::string extension = cv::toLowerCase(path.extension().string());
    if (extension.empty() || !cv::haveImageWriter(extension))
        throw FileError(path, "the name has no known picture extension; end it in .png, for one");
    // OpenCV's default for colour floats in TIFF is a lossy code.
    std::vector<int> settings;
    if (picture.depth() == CV_32F && extension.rfind(".tif", 0) == 0)
        settings = {cv::IMWRITE_TIFF_COMPRESSION, 1};
    std::vector<uchar> bytes;
    if (!namingFile(path, [&] { return cv::imencode(extension, picture, bytes, settings); }))
        throw FileError(path, "this format cannot hold the picture; use .png or .tif");
    return bytes;
}

cv::Mat readBack(const fs::path& path, const std::vector<uchar>& bytes)
{
    cv::Mat picture = namingFile(path, [&] { return cv::imdecode(bytes, cv::IMREAD_UNCHANGED); });
    if (picture.empty())
        throw FileError(path, "cannot be written: the temporary folder is full, or this format "
                              "does not suit the picture; use .png or .tif");
    return picture;
}

void requireFormatHolds(const fs::path& path, const cv::Mat& picture)
{
    // A flat picture of a value that needs every bit, unless there are only black and white.
    const bool isBytes = picture.depth() == CV_8U;
    const cv::Mat samples = picture.reshape(1);
    const bool hasGreys = !isBytes || cv::countNonZero((samples != 0) & (samples != 255)) > 0;
    const double value = !hasGreys                  ? 255
                         : isBytes                  ? 101
                         : picture.depth() < CV_32F ? 12345
                                                    : 0.1234567;
    const cv::Mat flat(32, 32, picture.type(), cv::Scalar::all(value));
    const cv::Mat probe = readBack(path, encodePicture(path, flat));
    const auto firstOf = [](const cv::Mat& image) {
        return cv::mean(image(cv::Rect(0, 0, 1, 1)))[0];
    };
    const double allowed = isBytes ? 3 : 0; // For lossy codes.
    if (probe.depth() != picture.depth() || std::abs(firstOf(probe) - firstOf(flat)) > allowed) {
        throw FileError(path,
                        cv::format("this format cannot hold %d-bit samples; use %s",
                                   static_cast<int>(picture.elemSize1()) * 8,
                                   isBytes || picture.depth() == CV_16U ? ".png or .tif" : ".tif"));
    }
    if (probe.channels() == 1 && picture.channels() > 1)
        throw FileError(path, "this format cannot hold colour; use .png or .tif");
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

} // namespace samples
