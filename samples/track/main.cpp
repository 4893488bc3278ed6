// SPDX-License-Identifier: Apache-2.0
// Keeps feature tracks alive with FeatureTracker.

#include "common/device.hpp"
#include "common/display.hpp"
#include "common/outputs.hpp"
#include "common/program.hpp"
#include "track/comparison.hpp"
#include "track/frame_source.hpp"

#include <opencv2/imgproc.hpp>
#include <opencv2/oclfeat/limits.hpp>
#include <opencv2/oclfeat/tracking.hpp>

#include <algorithm>
#include <charconv>
#include <climits>
#include <csignal>
#include <iostream>
#include <map>
#include <utility>

namespace samples {
namespace {

using cv::oclfeat::Track;
/// The latest positions of each live track, by its id.
using Trails = std::map<int64, std::vector<cv::Point>>;

volatile std::sig_atomic_t interrupted = 0;

struct Settings {
    std::vector<fs::path> inputs;
    std::string folder = "oclfeat-tracks";
    int camera = -1;
    int frames = INT_MAX;
    int every = 1;
    bool compare = false;
    cv::oclfeat::FeatureTracker::Params tracker;
};

Settings readSettings(CommandLine& line)
{
    Settings settings;
    settings.tracker.mergeDistance = 3;
    cv::oclfeat::GridDetector::Params& detector = settings.tracker.detector = {};
    // The smaller eigenvalue is what decides whether Lucas-Kanade can hold a point.
    detector.response = cv::oclfeat::RESPONSE_MIN_EIGEN;
    detector.margin = 8;
    detector.threshold = 20;
    detector.levels = 3;
    int cell = 32;
    line.text("--out=DIR", settings.folder, "the folder to write to");
    line.number("--camera", settings.camera, 0, 99, "read the camera with this number, from 0");
    line.number("--frames", settings.frames, 1, INT_MAX, "stop after this many frames");
    line.number("--every", settings.every, 0, INT_MAX, "draw every Nth frame; 0 for none");
    line.number("--cell", cell, 4, 4096, "the side of a grid cell in pixels; each gets one track");
    line.number("--threshold", detector.threshold, 1, 255, "FAST threshold; empty cells try half");
    line.number("--levels", detector.levels, 1, cv::oclfeat::MAX_LEVELS, "levels to detect on");
    line.flag("--compare", settings.compare, "also track on the CPU and in stock OpenCV, and time");
    settings.inputs = line.parse(
        "VIDEO | FOLDER | FRAME... | --camera=N [--out=DIR]",
        "Tracks corners through a video, a folder of frames or a camera's stream. Writes\n"
        "DIR/tracks.csv and DIR/frame_NNNNNN.jpg, in place of an earlier run's.\n"
        "Ctrl-C stops and keeps what is written.");
    if (settings.inputs.empty() != (settings.camera >= 0))
        throw UsageError("give a video, a folder of frames or --camera, and only one of them");
    detector.cellSize = cv::Size(cell, cell);
    detector.fallbackThreshold = detector.threshold / 2;
    return settings;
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

} // namespace

void run(CommandLine& line)
{
    const Settings settings = readSettings(line);
    const auto tracker = cv::oclfeat::FeatureTracker::create(settings.tracker);
    const std::unique_ptr<FrameSource> source = openSource(settings.inputs, settings.camera);
    const fs::path folder = settings.folder;
    if (std::error_code missing; !settings.inputs.empty() && fs::is_directory(folder, missing) &&
                                 fs::equivalent(settings.inputs[0], folder, missing))
        throw FileError(folder, "holds the frames; give another folder to --out");
    makeFolder(folder);
    const Outputs outputs(source->files);
    const fs::path csvPath = folder / "tracks.csv";
    const auto isDrawn = [&](int frame) {
        return settings.every > 0 && frame % settings.every == 0;
    };
    const double announced = source->announcedFrames;
    std::map<int, fs::path> stale = earlierPictures(folder);
    for (const auto& [frame, picture] : stale) {
        const bool isExpected = frame < settings.frames && (announced <= 0 || frame < announced);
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
    TrackerComparison comparison;
    for (; frames < settings.frames && interrupted == 0; ++frames) {
        const std::optional<Frame> frame = source->next();
        if (!frame)
            break;
        const cv::Mat grey = toGrey(frame->picture);
        askForOneTrackInEachCell(*tracker, grey.size());
        const double seconds = secondsFor([&] { tracker->track(upload(grey), tracks); });
        path = lastPath();
        if (settings.compare)
            comparison.follow(tracker->getParams(), grey, tracks, seconds);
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
        if (settings.compare)
            comparison.print();
    }
}

} // namespace samples
