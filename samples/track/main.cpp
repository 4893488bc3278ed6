// SPDX-License-Identifier: Apache-2.0
// Keeps feature tracks alive with FeatureTracker, for one camera or a rig.

#include "common/device.hpp"
#include "common/display.hpp"
#include "common/outputs.hpp"
#include "common/program.hpp"
#include "track/comparison.hpp"
#include "track/frame_source.hpp"
#include "track/rig.hpp"
#include "track/track_pictures.hpp"

#include <opencv2/oclfeat/limits.hpp>
#include <opencv2/oclfeat/tracking.hpp>

#include <algorithm>
#include <climits>
#include <csignal>
#include <iostream>

namespace samples {
namespace {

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
        "(VIDEO | FOLDER)... | FRAME... | --camera=N [--out=DIR]",
        "Tracks corners through a video, a folder of frames or a camera's stream. Writes\n"
        "DIR/tracks.csv and DIR/frame_NNNNNN.jpg, in place of an earlier run's.\n"
        "Several videos or folders are a rig, with a camera for each, from 0. tracks.csv\n"
        "then has a camera column, and the pictures are DIR/cameraK_frame_NNNNNN.jpg.\n"
        "Ctrl-C stops and keeps what is written.");
    if (settings.inputs.empty() != (settings.camera >= 0))
        throw UsageError("give a video, a folder of frames or --camera, and only one of them");
    detector.cellSize = cv::Size(cell, cell);
    detector.fallbackThreshold = detector.threshold / 2;
    return settings;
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

/// Each row begins with `start`.
void writeRows(OwnFile& csv, const std::string& start, const Tracks& tracks)
{
    for (const cv::oclfeat::Track& track : tracks) {
        csv.write(cv::format("%s,%lld,%.3f,%.3f,%d\n", start.c_str(),
                             static_cast<long long>(track.id), track.point.x, track.point.y,
                             track.age));
    }
}

/// Makes the folder. Throws if the run would replace a file there that it must not.
TrackPictures claimFolder(const Settings& settings, const Sources& sources, const fs::path& csvPath)
{
    const fs::path folder = settings.folder;
    for (const fs::path& input : settings.inputs) {
        if (std::error_code missing;
            fs::is_directory(folder, missing) && fs::equivalent(input, folder, missing))
            throw FileError(folder, "holds the frames; give another folder to --out");
    }
    makeFolder(folder);
    std::vector<fs::path> files;
    std::vector<double> expectedFrames;
    for (const std::unique_ptr<FrameSource>& source : sources) {
        files.insert(files.end(), source->files.begin(), source->files.end());
        const double announced = source->announcedFrames > 0 ? source->announcedFrames : INT_MAX;
        expectedFrames.push_back(std::min<double>(announced, settings.frames));
    }
    const Outputs outputs(files);
    TrackPictures pictures(folder, settings.every, expectedFrames, outputs);
    outputs.claim(csvPath);
    return pictures;
}

void printProgress(int frame, const std::vector<Tracks>& tracks)
{
    std::cout << "frame " << frame;
    for (size_t i = 0; i < tracks.size(); ++i)
        std::cout << (i == 0 ? ": " : " + ") << tracks[i].size();
    std::cout << " tracks" << std::endl;
}

} // namespace

void run(CommandLine& line)
{
    const Settings settings = readSettings(line);
    Sources sources = openSources(settings.inputs, settings.camera);
    const size_t cameras = sources.size();
    const fs::path csvPath = fs::path(settings.folder) / "tracks.csv";
    TrackPictures pictures = claimFolder(settings, sources, csvPath);
    chooseDevice();
    for (const int signal : {SIGINT, SIGTERM})
        static_cast<void>(std::signal(signal, [](int) { interrupted = 1; }));
    OwnFile csv(csvPath);
    if (cameras > 1) {
        csv.write("camera,");
        for (size_t i = 0; i < cameras; ++i)
            std::cout << "camera " << i << ": " << settings.inputs[i].string() << '\n';
    }
    csv.write("frame,file,track,x,y,age\n");

    constexpr int reportInterval = 25;
    int frames = 0;
    size_t observations = 0;
    std::string path;
    Rig rig(settings.tracker, cameras);
    TrackerComparison comparison(settings.tracker, cameras);
    for (int index = 0; frames < settings.frames && interrupted == 0; ++index) {
        const std::optional<std::vector<Frame>> next = nextOfEach(sources);
        if (!next)
            break;
        std::vector<cv::Mat> greys;
        for (const Frame& frame : *next)
            greys.push_back(frame.picture.empty() ? cv::Mat() : toGrey(frame.picture));
        if (std::all_of(greys.begin(), greys.end(), std::mem_fn(&cv::Mat::empty)))
            continue;
        const Rig::Result result = rig.track(greys);
        path = lastPath();
        if (settings.compare)
            comparison.follow(greys, result);
        for (size_t i = 0; i < cameras; ++i) {
            if (greys[i].empty())
                continue;
            const auto& [file, picture] = (*next)[i];
            const std::string camera = cameras > 1 ? std::to_string(i) + ',' : "";
            writeRows(csv, camera + std::to_string(index) + ',' + csvField(file), result.tracks[i]);
            pictures.add(i, index, picture, result.tracks[i]);
            observations += result.tracks[i].size();
        }
        if (frames++ % reportInterval == 0)
            printProgress(index, result.tracks);
    }
    if (frames > 0) {
        csv.commit();
        pictures.removeStale();
        const auto count = static_cast<double>(rig.tracksStarted());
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
