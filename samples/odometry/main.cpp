// SPDX-License-Identifier: Apache-2.0
// Stereo odometry with FeatureTracker and OpenCV's PnP, beside plain Lucas-Kanade in stock calls.

#include "common/device.hpp"
#include "common/display.hpp"
#include "common/outputs.hpp"
#include "common/program.hpp"
#include "common/staged_tracker.hpp"
#include "common/time_table.hpp"
#include "odometry/odometer.hpp"
#include "odometry/plot.hpp"

#include <opencv2/oclfeat/limits.hpp>

#include <climits>
#include <iostream>
#include <numeric>

namespace samples {
namespace {

using cv::oclfeat::FeatureTracker;

/// Seconds of each frame, by the name of what took them.
using Times = std::map<std::string, std::vector<double>>;

constexpr const char* allStages = "all of these";
constexpr const char* oneCall = "FeatureTracker instead";
constexpr const char* pnp = "pose";

void record(const StagedTracker& tracker, Times& times)
{
    for (size_t i = 0; i < stageNames.size(); ++i)
        times[stageNames.at(i)].push_back(tracker.seconds.at(i));
    times[allStages].push_back(
        std::accumulate(tracker.seconds.begin(), tracker.seconds.end(), 0.0));
}

void printTimes(Times ours, Times stock)
{
    stock[oneCall] = stock[allStages];
    std::vector<const char*> names(stageNames.begin(), stageNames.end());
    names.insert(names.end(), {allStages, oneCall, pnp});
    std::cout << cv::format("\n%-24s %9s %9s\n", "Median ms a frame", "oclfeat", "stock");
    for (const char* name : names)
        std::cout << cv::format("%-24s %9.3f %9.3f\n", name,
                                1e3 * quantile(cv::Mat(ours[name]), 0.5),
                                1e3 * quantile(cv::Mat(stock[name]), 0.5));
}

double lengthOf(const Poses& path)
{
    double length = 0;
    for (size_t i = 1; i < path.size(); ++i)
        length += cv::norm(path[i].translation() - path[i - 1].translation());
    return length;
}

void printErrors(const Poses& ours, const Poses& stock, const Poses& truth)
{
    const auto atEnd = [&](const Poses& path) {
        return cv::norm(path.back().translation() - truth.back().translation());
    };
    const auto rootMeanSquare = [&](const Poses& path) {
        double sum = 0;
        for (size_t i = 0; i < path.size(); ++i)
            sum += cv::norm(path[i].translation() - truth[i].translation(), cv::NORM_L2SQR);
        return std::sqrt(sum / static_cast<double>(path.size()));
    };
    std::cout << cv::format("\n%-24s %9s %9s\n", "Error of position, m", "oclfeat", "stock")
              << cv::format("%-24s %9.3f %9.3f\n", "root mean square", rootMeanSquare(ours),
                            rootMeanSquare(stock))
              << cv::format("%-24s %9.3f %9.3f\n", "at the end", atEnd(ours), atEnd(stock));
}

cv::Mat readFrame(const fs::path& path, cv::Size& size)
{
    cv::Mat frame = readGrey(path);
    if (!size.empty() && frame.size() != size)
        throw FileError(path, "has another size than the first frame");
    size = frame.size();
    return frame;
}

} // namespace

void run(CommandLine& line)
{
    std::string folder = "oclfeat-odometry";
    std::string truePoses;
    int frames = INT_MAX;
    FeatureTracker::Params params;
    params.equalization = cv::oclfeat::EQUALIZE_CLAHE;
    line.text("--out=DIR", folder, "the folder to write to");
    line.text("--poses=FILE", truePoses, "the true poses, if they lie elsewhere");
    line.number("--frames", frames, 1, INT_MAX, "stop after this many frames");
    line.number("--tracks", params.maxTracks, 10, cv::oclfeat::MAX_TRACKS, "points to track");
    const std::vector<fs::path> inputs = line.parse(
        "FOLDER [--out=DIR]",
        "Finds the path of a rectified stereo camera. FOLDER is laid out like KITTI's: image_l\n"
        "and image_r (or image_0 and image_1), calib.txt, and perhaps the true poses.txt.\n"
        "Writes DIR/poses.txt and DIR/path.png, and prints the error and the times.");
    if (inputs.size() != 1)
        throw UsageError("give one folder");
    const Drive drive = openDrive(inputs[0], truePoses, frames);
    const fs::path posesPath = fs::path(folder) / "poses.txt";
    const fs::path plotPath = fs::path(folder) / "path.png";
    makeFolder(folder);
    const Outputs outputs(drive.texts);
    outputs.claim(posesPath);
    outputs.claim(plotPath);
    chooseDevice();

    // The right camera's principal point may lie further right, and its matches then do too.
    params.rectified = drive.rig.disparityAtInfinity >= 0;
    const cv::Ptr<FeatureTracker> tracker = FeatureTracker::create(params);
    const std::unique_ptr<StagedTracker> ourCalls = StagedTracker::ofOurCalls(params);
    const std::unique_ptr<StagedTracker> stockCalls = StagedTracker::ofStockCalls(params);
    Odometer odometer(drive.rig);
    Odometer stockOdometer(drive.rig);
    Uploader uploadLeft;
    Uploader uploadRight;
    Times ours;
    Times stock;
    Tracks tracks;
    std::string path;
    cv::Size size;
    // The path up to a frame that cannot be read is kept.
    attempt(inputs[0], [&] {
        for (size_t n = 0; n < drive.left.size(); ++n) {
            const cv::Mat left = readFrame(drive.left[n], size);
            const cv::Mat right = readFrame(drive.right[n], size);
            ourCalls->track(left, right);
            record(*ourCalls, ours);
            ours[oneCall].push_back(secondsFor(
                [&] { tracker->trackStereo(uploadLeft(left), uploadRight(right), tracks); }));
            path = lastPath();
            const Tracks stockTracks = stockCalls->track(left, right);
            record(*stockCalls, stock);
            ours[pnp].push_back(secondsFor([&] { odometer.advance(tracks); }));
            stock[pnp].push_back(secondsFor([&] { stockOdometer.advance(stockTracks); }));
            if (n % 100 == 99)
                std::cout << n + 1 << " of " << drive.left.size() << " frames" << std::endl;
        }
    });
    const Poses& poses = odometer.poses();
    if (poses.empty())
        return;
    Poses truth = drive.truth;
    truth.resize(std::min(truth.size(), poses.size()));

    OwnFile(posesPath).write(textOf(poses)).commit();
    writeOwnPicture(plotPath, plotPaths(poses, truth));
    std::cout << cv::format("%zu frames, %.2f m, tracked on %s; wrote %s and path.png\n",
                            poses.size(), lengthOf(poses), path.c_str(),
                            posesPath.string().c_str());
    if (odometer.framesGuessed() > 0)
        std::cout << "Frames with too few points, which repeat the last motion: "
                  << odometer.framesGuessed() << '\n';
    if (!truth.empty())
        printErrors(poses, stockOdometer.poses(), truth);
    printTimes(ours, stock);
}

} // namespace samples
