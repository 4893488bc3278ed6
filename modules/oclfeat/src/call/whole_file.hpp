// SPDX-License-Identifier: Apache-2.0
// Replaces a file atomically. It is header-only because the stand-alone programs use it too.
#pragma once

#include <opencv2/core.hpp>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <random>
#include <string_view>
#include <system_error>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace cv::oclfeat {

/// On Windows a name is UTF-8, as Python's are, or else in the code page, as a command line's are.
inline std::filesystem::path pathOf(const String& name)
{
    try {
        return std::filesystem::u8path(name);
    } catch (const std::system_error&) {
        return name;
    }
}

/// Writes to a temporary file beside the path, which commit() renames. Until then, and after any
/// failure, the old contents stay. Links are followed, an old file's permissions are kept, and a
/// pipe or a device is written directly. Every failure throws a cv::Exception that names the path.
class WholeFile {
public:
    explicit WholeFile(const String& name) : WholeFile(pathOf(name)) {}

    explicit WholeFile(const std::filesystem::path& path) : path_(path), target_(path)
    {
        namespace fs = std::filesystem;
        std::error_code missing;
        const fs::file_status old = fs::status(path, missing);
        if (old.type() != fs::file_type::not_found) {
            open(path, "ab"); // Fails on a read-only file, which a rename would replace.
            if (!fs::is_regular_file(old))
                return;
        }
        while (fs::is_symlink(target_, missing))
            target_ = target_.parent_path() / fs::read_symlink(target_);
        const fs::path temporary =
            target_.parent_path() / format(".oclfeat-%08x.part", std::random_device()());
        open(temporary, "wbx");
        temporary_ = temporary;
        if (fs::exists(old))
            fs::permissions(temporary_, old.permissions(), missing); // FAT has no such bits.
    }
    WholeFile(const WholeFile&) = delete;
    WholeFile& operator=(const WholeFile&) = delete;

    ~WholeFile()
    {
        file_.reset();
        std::error_code missing;
        std::filesystem::remove(temporary_, missing);
    }

    WholeFile& write(std::string_view bytes)
    {
        check(std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) == bytes.size());
        return *this;
    }

    /// Puts the file in place. Call it once, after the last write.
    void commit()
    {
        check(std::fflush(file_.get()) == 0);
        if (temporary_.empty())
            return;
#ifdef _WIN32
        check(_commit(_fileno(file_.get())) == 0);
#else
        check(fsync(fileno(file_.get())) == 0);
#endif
        check(std::fclose(file_.release()) == 0);
        std::error_code failure;
        std::filesystem::rename(temporary_, target_, failure);
        check(!failure, failure);
    }

private:
    struct Close {
        void operator()(std::FILE* file) const { std::fclose(file); }
    };

    void open(const std::filesystem::path& path, const char* mode)
    {
#ifdef _WIN32
        const std::wstring known(mode, mode + 2); // mingw-w64's usual C runtime has no "x".
        file_.reset(_wfopen(path.c_str(), known.c_str()));
#else
        file_.reset(std::fopen(path.c_str(), mode));
#endif
        check(file_ != nullptr);
    }

    void check(bool succeeded) const
    {
        check(succeeded, {errno, std::generic_category()});
    }

    void check(bool succeeded, std::error_code cause) const
    {
        if (!succeeded)
            CV_Error(Error::StsError, path_.u8string() + ": cannot be written: " + cause.message());
    }

    std::filesystem::path path_;
    std::filesystem::path target_; ///< The path with its links followed.
    std::filesystem::path temporary_;
    std::unique_ptr<std::FILE, Close> file_;
};

} // namespace cv::oclfeat
