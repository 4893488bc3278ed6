// SPDX-License-Identifier: Apache-2.0
// Keeps feature tracks alive with FeatureTracker.

#include "common/device.hpp"
#include "common/display.hpp"
#include "common/outputs.hpp"
#include "common/program.hpp"
#include "track/frame_source.hpp"
#include "track/rivals.hpp"

#include <opencv2/imgproc.hpp>
#include <opencv2/oclfeat/limits.hpp>
#include <opencv2/oclfeat/tracking.hpp>

#include <algorithm>
#include <charconv>
#include <climits>
#include <csignal>
#include <iostream>
#include <utility>

namespace samples {
namespace {

using cv::oclfeat::Track;
/// The latest positions of each live track, by its id.
using Trails = std::map<int64, std::vector<cv::Point>>;

volatile std::sig_atomic_t interrupted = 0;

Usage usage()
{
    return {"VIDEO | FOLDER | FRAME... | --camera=N [--out=DIR]",
            "Tracks corners through a video, a folder of frames or a camera's stream. Writes\n"
            "DIR/tracks.csv and DIR/frame_NNNNNN.jpg, in place of an earlier run's.\n"
            "Ctrl-C stops and keeps what is written.",
            {{"out", "DIR", "the folder to write to", "oclfeat-tracks"},
             {"camera", "N", "read the camera with this number, from 0", ""},
             {"frames", "N", "stop after this many frames", ""},
             {"every", "N", "write a picture of every Nth frame; 0 for none", "1"},
             {"cell", "N", "the side of a grid cell in pixels; each gets one track", "32"},
             {"threshold", "N", "FAST threshold, 1 to 255; empty cells try half of it", "20"},
             {"levels", "N", "pyramid levels to detect on", "3"},
             {"compare", "", "also track on the CPU and in stock OpenCV; compare times and tracks",
              ""}}};
}

cv::oclfeat::GridDetector::Params detectorParams(const Arguments& arguments)
{
    cv::oclfeat::GridDetector::Params params;
    const int cell = arguments.integer("cell", 4, 4096);
    params.cellSize = cv::Size(cell, cell);
    params.threshold = arguments.integer("threshold", 1, 255);
    params.fallbackThreshold = params.threshold / 2;
    params.levels = arguments.integer("levels", 1, cv::oclfeat::MAX_LEVELS);
    // The smaller eigenvalue is what decides whether Lucas-Kanade can hold a point.
    params.response = cv::oclfeat::RESPONSE_MIN_EIGEN;
    params.margin = 8;
    return params;
}

cv::Ptr<cv::oclfeat::FeatureTracker> makeTracker(const Arguments& arguments)
{
    cv::oclfeat::FeatureTracker::Params params;
    params.detector = detectorParams(arguments);
    params.mergeDistance = 3;
    return cv::oclfeat::FeatureTracker::create(params);
}

void askForOneTrackInEachCell(cv::oclfeat::FeatureTracker& tracker, cv::Size frame)
{
    cv::oclfeat::FeatureTracker::Params params = tracker.getParams();
    const int side = params.detector.cellSize.width;
    const auto cells = static_cast<int>(
        std::min<int64>(int64{cv::divUp(frame.width, side)} * cv::divUp(frame.height, side),
                        cv::oclfeat::MAX_TRACKS));
    if (std::exchange(params.maxTracks, cells) != cells)
        tracker.setParams(params);
}

std::unique_ptr<FrameSource> openSource(const Arguments& arguments)
{
    const std::vector<fs::path> paths(arguments.operands().begin(), arguments.operands().end());
    if (paths.empty() != arguments.has("camera"))
        throw UsageError("give a video, a folder of frames or --camera, and only one of them");
    if (paths.empty())
        return openCamera(arguments.integer("camera", 0, 99));
    std::error_code missing;
    if (fs::is_directory(paths[0], missing) &&
        fs::equivalent(paths[0], arguments.text("out"), missing)) {
        throw FileError(paths[0], "holds the frames; give another folder to --out");
    }
    return openFiles(paths);
}

fs::path picturePath(const fs::path& folder, int frame)
{
    return folder / cv::format("frame_%06d.jpg", frame);
}

/// The files in the folder that have a name from picturePath, by their frame.
std::map<int, fs::path> earlierPictures(const fs::path& folder)
{
    std::map<int, fs::path> paths;
    for (const fs::path& path : listPictures(folder)) {
        const std::string name = path.stem().string();
        int frame = -1;
        std::from_chars(name.data() + (name.find('_') + 1), name.data() + name.size(), frame);
        if (frame >= 0 && path == picturePath(folder, frame))
            paths[frame] = path;
    }
    return paths;
}

std::string csvField(std::string text)
{
    if (text.find_first_of("=+-@\t\r") == 0) // A spreadsheet would take it for a formula.
        text.insert(0, 1, '\'');
    if (text.find_first_of(",\"\r\n") == std::string::npos)
        return text;
    std::string quoted = "\"";
    for (const char c : text)
        quoted.append(c == '"' ? 2 : 1, c);
    return quoted + '"';
}

void writeRows(OwnFile& csv, const Frame& frame, const std::vector<Track>& tracks)
{
    const std::string file = csvField(frame.file);
    for (const Track& track : tracks) {
        csv.write(cv::format("%d,%s,%lld,%.3f,%.3f,%d\n", frame.index, file.c_str(),
                             static_cast<long long>(track.id), track.point.x, track.point.y,
                             track.age));
    }
}

Trails extended(Trails trails, const std::vector<Track>& tracks)
{
    constexpr size_t trailLength = 20;
    Trails live;
    for (const Track& track : tracks) {
        std::vector<cv::Point>& trail = live[track.id] = std::move(trails[track.id]);
        if (trail.size() == trailLength)
            trail.erase(trail.begin());
        trail.emplace_back(track.point);
    }
    return live;
}

/// A track starts red and turns through yellow to green as it lasts.
cv::Mat tracksView(const cv::Mat& picture, const std::vector<Track>& tracks, const Trails& trails)
{
    cv::Mat view = picture.clone();
    const int stroke = strokeWidth(view.size());
    for (const Track& track : tracks) {
        const double maturity = std::min(track.age / 4.0, 2.0);
        const cv::Scalar colour(40, 255 * std::min(0.2 + maturity, 1.0),
                                255 * std::min(2 - maturity, 1.0));
        const std::vector<cv::Point>& trail = trails.at(track.id);
        cv::polylines(view, trail, false, colour, stroke, cv::LINE_AA);
        cv::circle(view, trail.back(), 2 * stroke, colour, cv::FILLED, cv::LINE_AA);
    }
    return view;
}

void run(const Arguments& arguments)
{
    const int frameLimit =
        arguments.has("frames") ? arguments.integer("frames", 1, INT_MAX) : INT_MAX;
    const int pictureInterval = arguments.integer("every", 0, INT_MAX);
    const cv::Ptr<cv::oclfeat::FeatureTracker> tracker = makeTracker(arguments);
    const std::unique_ptr<FrameSource> source = openSource(arguments);

    const fs::path folder = arguments.text("out");
    makeFolder(folder);
    const Outputs outputs(source->files());
    const fs::path csvPath = folder / "tracks.csv";
    const auto isDrawn = [&](int frame) {
        return pictureInterval > 0 && frame % pictureInterval == 0;
    };
    const double announced = source->announcedFrames();
    std::map<int, fs::path> stale = earlierPictures(folder);
    for (const auto& [frame, picture] : stale) {
        const bool isExpected = frame < frameLimit && (announced <= 0 || frame < announced);
        if ((isExpected && isDrawn(frame)) || isOwn(picture))
            outputs.claim(picture);
    }
    outputs.claim(csvPath);
    chooseDevice();
    for (const int signal : {SIGINT, SIGTERM})
        static_cast<void>(std::signal(signal, [](int) { interrupted = 1; }));
    OwnFile csv(csvPath);
    csv.write("frame,file,track,x,y,age\n");

    constexpr int reportInterval = 25;
    int frames = 0;
    size_t observations = 0;
    int64 started = 0;
    Uploader upload;
    std::vector<Track> tracks;
    Trails trails;
    std::string path;
    Rivals rivals;
    for (; frames < frameLimit && interrupted == 0; ++frames) {
        const std::optional<Frame> frame = source->next();
        if (!frame)
            break;
        const cv::Mat grey = toGrey(frame->picture);
        askForOneTrackInEachCell(*tracker, grey.size());
        const double seconds = secondsFor([&] { tracker->track(upload(grey), tracks); });
        path = lastPath();
        if (arguments.has("compare"))
            rivals.follow(tracker->getParams(), grey, tracks, seconds);
        trails = extended(std::move(trails), tracks);
        observations += tracks.size();
        started = std::max(started, tracks.empty() ? 0 : tracks.back().id + 1);
        writeRows(csv, *frame, tracks);
        if (isDrawn(frame->index)) {
            writeOwnPicture(picturePath(folder, frame->index),
                            tracksView(frame->picture, tracks, trails));
            stale.erase(frame->index);
        }
        if (frames % reportInterval == 0)
            std::cout << "frame " << frame->index << ": " << tracks.size() << " tracks"
                      << std::endl;
    }
    if (frames > 0) {
        csv.commit();
        for (const auto& [frame, picture] : stale)
            removeIfOwn(picture);
        const auto count = static_cast<double>(started);
        std::cout << cv::format("%d frames, %.0f tracks lasting %.1f frames on average, tracked on "
                                "%s; wrote %s\n",
                                frames, count,
                                static_cast<double>(observations) / std::max(count, 1.0),
                                path.c_str(), csvPath.string().c_str());
        if (arguments.has("compare"))
            rivals.print();
    }
}

} // namespace
} // namespace samples

int main(int argc, char** argv)
{
    return samples::runProgram(argc, argv, samples::usage, samples::run);
}
