// SPDX-License-Identifier: Apache-2.0
#include "common/codec_messages.hpp"

#include <opencv2/core.hpp>

#include <cstdio>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace samples {
namespace {

/// Sends the standard error to a temporary file while it lives, if one can be made.
class ErrorStreamCapture {
public:
    ErrorStreamCapture() : file_(std::tmpfile())
    {
        if (file_ != nullptr)
            original_ = dup(fileno(stderr));
        if (original_ >= 0)
            dup2(fileno(file_), fileno(stderr));
    }
    ErrorStreamCapture(const ErrorStreamCapture&) = delete;
    ErrorStreamCapture& operator=(const ErrorStreamCapture&) = delete;
    ~ErrorStreamCapture()
    {
        if (original_ >= 0) {
            dup2(original_, fileno(stderr));
            close(original_);
        }
        if (file_ != nullptr)
            static_cast<void>(std::fclose(file_));
    }

    std::string text() const
    {
        std::string text;
        if (file_ == nullptr || std::fflush(stderr) != 0 || std::fseek(file_, 0, SEEK_SET) != 0)
            return text;
        for (int c = std::fgetc(file_); c != EOF; c = std::fgetc(file_))
            text += static_cast<char>(c);
        return text;
    }

private:
    std::FILE* file_;
    int original_ = -1;
};

} // namespace

std::string captureCodecMessages(const std::function<void()>& codec)
{
    const ErrorStreamCapture capture;
    try {
        codec();
    } catch (const cv::Exception& error) {
        return capture.text() + error.err;
    }
    return capture.text();
}

} // namespace samples
