// SPDX-License-Identifier: Apache-2.0
#include "track/frame_source.hpp"

#include "common/display.hpp"
#include "common/program.hpp"

#include <opencv2/core/utils/logger.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/oclfeat/limits.hpp>
#include <opencv2/videoio.hpp>

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace samples {
namespace {

class PictureSequence : public FrameSource {
public:
    explicit PictureSequence(const std::vector<fs::path>& paths)
    {
        files = paths;
        sortByNumber(files);
        announcedFrames = static_cast<double>(files.size());
    }

    std::optional<Frame> next() override
    {
        if (position_ == files.size())
            return std::nullopt;
        const fs::path& file = files[position_++];
        try {
            return Frame{file.filename().string(), toEightBits(readPicture(file))};
        } catch (const FileError& error) {
            reportFailure(error.what());
            return Frame{};
        }
    }

private:
    /// The levels follow the frames slowly, because Lucas-Kanade expects constant brightness.
    cv::Mat toEightBits(const cv::Mat& picture)
    {
        const Levels own = levelsOf(picture);
        const double span = levels_.white - levels_.black;
        const double change =
            std::abs(own.black - levels_.black) + std::abs(own.white - levels_.white);
        // After a cut or a blank frame, the old levels would hide the new scene.
        const double pace = change > std::min(span, own.white - own.black) ? 1 : 0.05;
        levels_.black += pace * (own.black - levels_.black);
        levels_.white += pace * (own.white - levels_.white);
        return toBgr8(picture, levels_);
    }

    size_t position_ = 0;
    Levels levels_{0, 0};
};

/// A video file or a camera.
class Capture : public FrameSource {
public:
    explicit Capture(const fs::path& video) : name_(video.string())
    {
        files = {video};
        requireReadable(video);
        // An absolute path cannot be mistaken for a URL or a pipeline.
        openQuietly(fs::absolute(video).string());
        if (!capture_.isOpened())
            throw FileError(video, "is damaged, or is not a video that this OpenCV reads");
    }

    explicit Capture(int camera) : name_("camera " + std::to_string(camera))
    {
        openQuietly(camera);
        if (!capture_.isOpened())
            throw FileError(name_, "cannot be opened");
    }

    std::optional<Frame> next() override
    {
        cv::Mat picture;
        capture_.read(picture);
        if (picture.empty()) {
            reportEarlyEnd();
            return std::nullopt;
        }
        ++count_;
        return Frame{"", toBgr8(picture)};
    }

private:
    /// Each back end complains about a source that it does not take, without naming it.
    template <typename Source>
    void openQuietly(const Source& source)
    {
        namespace logging = cv::utils::logging;
        static char quietFfmpeg[] = "OPENCV_FFMPEG_LOGLEVEL=-8";
        putenv(quietFfmpeg);
        const logging::LogLevel usual = logging::setLogLevel(logging::LOG_LEVEL_SILENT);
        capture_.open(source);
        logging::setLogLevel(usual);
        announcedFrames = capture_.get(cv::CAP_PROP_FRAME_COUNT);
    }

    void reportEarlyEnd() const
    {
        if (count_ == 0)
            reportFailure(name_ + ": has no frame that can be read");
        else if (files.empty())
            reportFailure(name_ + ": stopped giving frames");
        else if (count_ < 0.9 * announcedFrames) // Some containers only estimate the count.
            reportFailure(cv::format("%s: ends after %d of %.0f frames; the video is damaged",
                                     name_.c_str(), count_, announcedFrames));
    }

    std::string name_;
    cv::VideoCapture capture_;
    int count_ = 0;
};

std::unique_ptr<FrameSource> openSource(const fs::path& path)
{
    if (std::error_code missing; fs::is_directory(path, missing)) {
        const std::vector<fs::path> frames = listPictures(path);
        if (frames.empty())
            throw FileError(path, "the folder holds no pictures");
        return std::make_unique<PictureSequence>(frames);
    }
    if (hasPictureExtension(path))
        return std::make_unique<PictureSequence>(std::vector{path});
    return std::make_unique<Capture>(path);
}

bool beginsAsPicture(const fs::path& path)
{
    requireReadable(path);
    const std::string extension = cv::toLowerCase(path.extension().string());
    const bool isAnimation = extension == ".gif" || extension == ".mjpeg" || extension == ".mjpg";
    return !isAnimation && cv::haveImageReader(path.string());
}

/// Among frames, a file that is no picture is reported as an unreadable frame, and is no camera.
bool areFrames(std::vector<fs::path> paths)
{
    const auto isFolder = [](const fs::path& path) {
        std::error_code missing;
        return fs::is_directory(path, missing);
    };
    paths.erase(std::remove_if(paths.begin(), paths.end(), isFolder), paths.end());
    return std::any_of(paths.begin(), paths.end(), hasPictureExtension) ||
           std::any_of(paths.begin(), paths.end(), beginsAsPicture);
}

} // namespace

Sources openSources(const std::vector<fs::path>& paths, int camera)
{
    Sources sources;
    if (paths.empty()) {
        sources.push_back(std::make_unique<Capture>(camera));
    } else if (paths.size() > 1 && areFrames(paths)) {
        sources.push_back(std::make_unique<PictureSequence>(paths));
    } else if (paths.size() > cv::oclfeat::MAX_CAMERAS) {
        throw UsageError(cv::format("there are %zu videos or folders; give at most %d",
                                    paths.size(), cv::oclfeat::MAX_CAMERAS));
    } else {
        for (const fs::path& path : paths)
            sources.push_back(openSource(path));
    }
    return sources;
}

std::optional<std::vector<Frame>> nextOfEach(Sources& sources)
{
    std::vector<Frame> frames;
    bool goesOn = false;
    for (std::unique_ptr<FrameSource>& source : sources) {
        const std::optional<Frame> frame = source ? source->next() : std::nullopt;
        if (frame)
            goesOn = true;
        else
            source.reset();
        frames.push_back(frame.value_or(Frame{}));
    }
    return goesOn ? std::optional(frames) : std::nullopt;
}

} // namespace samples
