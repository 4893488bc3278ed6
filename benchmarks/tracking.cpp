// SPDX-License-Identifier: Apache-2.0
#include "tracking.hpp"

#include "common/display.hpp"
#include "common/files.hpp"
#include "report.hpp"
#include "tracking_rows.hpp"

#include <opencv2/core/ocl.hpp>

#include <regex>

namespace bench {
namespace {

namespace ours = cv::oclfeat;

constexpr size_t mostFrames = 64;
constexpr int rounds = 10;
constexpr size_t mostStepsARound = 200;

std::vector<cv::Mat> readFrames(const std::string& folder)
{
    std::vector<cv::Mat> frames;
    for (const auto& path : samples::listPictures(folder)) {
        if (frames.size() == mostFrames)
            break;
        frames.push_back(samples::toGrey(samples::toBgr8(samples::readPicture(path))));
        if (frames.back().size() != frames.front().size())
            throw samples::FileError(path, "has another size than the first frame");
    }
    if (frames.size() < 2)
        throw samples::FileError(folder, "holds fewer than two frames");
    return frames;
}

Sequence sequenceOfFolders(const std::vector<std::string>& folders)
{
    Sequence sequence{readFrames(folders.front()), {}};
    if (folders.size() == 1)
        return sequence;
    sequence.right = readFrames(folders.back());
    if (sequence.right.size() != sequence.left.size() ||
        sequence.right.front().size() != sequence.left.front().size())
        throw samples::FileError(folders.back(),
                                 "its frames differ from the left camera's in number or size");
    return sequence;
}

/// A camera that turns by half a degree and moves by a few pixels a frame.
Sequence sequenceOfPicture(const cv::Mat& picture, cv::Size size)
{
    const cv::Mat still = sourceImage(picture, size, CV_8UC1);
    const auto viewAt = [&](int frame, double disparity) {
        const double turn = frame * CV_PI / 360;
        const cv::Matx22d rotation(std::cos(turn), std::sin(turn), -std::sin(turn), std::cos(turn));
        const cv::Vec2d centre(size.width / 2.0, size.height / 2.0);
        const cv::Vec2d shift =
            centre - rotation * centre + cv::Vec2d(3 * frame - disparity, 2 * frame);
        cv::Mat motion;
        cv::hconcat(rotation, shift, motion);
        cv::Mat view;
        cv::warpAffine(still, view, motion, size, cv::INTER_LINEAR, cv::BORDER_REFLECT);
        return view;
    };
    Sequence sequence;
    for (int frame = 0; frame < 3; ++frame) {
        sequence.left.push_back(viewAt(frame, 0));
        sequence.right.push_back(viewAt(frame, 12));
    }
    return sequence;
}

/// Keeps the tracker on the CPU: on a GPU it would take a Mat too.
class OpenClScope {
public:
    explicit OpenClScope(bool isOn) { cv::ocl::setUseOpenCL(isOn); }
    ~OpenClScope() { cv::ocl::setUseOpenCL(wasOn_); }
    OpenClScope(const OpenClScope&) = delete;
    OpenClScope& operator=(const OpenClScope&) = delete;

private:
    bool wasOn_ = cv::ocl::useOpenCL();
};

bool isOursOnDeviceIn(Column column)
{
    return column == Column::ours || column == Column::host || column == Column::pinned;
}

/// The calls of one row in one column.
class Run {
public:
    Run(const TrackingRow& row, const Sequence& sequence, Column column)
        : isOursOnDevice(isOursOnDeviceIn(column)),
          usesOpenCl_(isOursOnDevice || column == Column::umat), period_(sequence.period()),
          player_(row.player(sequence, column))
    {
        if (!player_.call)
            return;
        const OpenClScope scope(usesOpenCl_);
        firstMicroseconds = step();
        step();
    }

    /// Times whole periods, so that every frame has the same weight in every column.
    void play(double seconds)
    {
        if (!player_.call)
            return;
        const OpenClScope scope(usesOpenCl_);
        // Another column has had the caches, left its threads spinning, and let the device idle.
        for (double warm = step(); warm < 1e6 * seconds / 2;)
            warm += step();
        double spent = 0;
        for (size_t n = 0;
             n == 0 || n % period_ != 0 || (spent < 1e6 * seconds && n < mostStepsARound); ++n)
            spent += microseconds.emplace_back(step());
    }

    /// After `steps` calls in all, or more.
    const Answer& answers(size_t steps = 0)
    {
        const OpenClScope scope(usesOpenCl_);
        while (answers_.size() < steps)
            step();
        return answers_;
    }

    const bool isOursOnDevice;
    double firstMicroseconds = 0;
    std::vector<double> microseconds;

private:
    double step()
    {
        cv::TickMeter clock;
        clock.start();
        player_.call(answers_.size());
        clock.stop();
        if (isOursOnDevice && ours::lastBackend() != ours::BACKEND_OPENCL)
            throw std::runtime_error("took the other path: " + ours::lastFallbackReason());
        answers_.push_back(player_.answer());
        return clock.getTimeMicro();
    }

    bool usesOpenCl_;
    size_t period_;
    Player player_;
    Answer answers_;
};

void recordTimes(const Run& run, Column column, Line& line)
{
    std::vector<double> times = run.microseconds;
    if (times.empty())
        return;
    std::sort(times.begin(), times.end());
    const double median = times[(times.size() - 1) / 2];
    line.microseconds[column] = median;
    if (!run.isOursOnDevice)
        return;
    line.tailRatio =
        std::max(line.tailRatio.value_or(0), times[(times.size() - 1) * 99 / 100] / median);
    line.firstMilliseconds = line.firstMilliseconds.value_or(run.firstMicroseconds / 1e3);
}

std::string difference(const Answer& answers, Run& reference)
{
    const Answer& expected = reference.answers(answers.size());
    for (size_t step = 0; step < answers.size(); ++step)
        if (!sameBits({answers[step]}, {expected[step]}))
            return cv::format("call %zu gives other points", step);
    return {};
}

/// The columns take turns, so that a slow spell of the machine is shared among them.
void timeInTurns(const Options& options, const TrackingRow& row, const Sequence& sequence,
                 bool onDevice, std::map<Column, Run>& all, Line& line)
{
    std::map<Column, Run> runs;
    for (const Column column : options.columns) {
        if (isOursOnDeviceIn(column) != onDevice)
            continue;
        line.fill(column, [&] {
            runs.try_emplace(column, row, sequence, column);
            if (column == Column::ours)
                line.workingBytes = ours::scratchBytes();
            return "";
        });
    }
    for (int round = 0; round < rounds && options.method.timed; ++round) {
        for (auto& run : runs) {
            line.fill(run.first, [&] {
                run.second.play(options.method.budgetSeconds / rounds);
                return "";
            });
        }
    }
    all.merge(runs);
}

Line measureLine(const Options& options, const TrackingRow& row, const Sequence& sequence)
{
    Line line;
    line.row = row.name;
    line.size = sequence.left.front().size();
    ours::releaseScratch();
    std::map<Column, Run> runs;
    // Apart, because a burst of work on every core slows the launches that follow it.
    for (const bool onDevice : {true, false})
        timeInTurns(options, row, sequence, onDevice, runs, line);
    Run reference(row, sequence, Column::fallback);
    for (auto& run : runs) {
        line.fill(run.first, [&] {
            recordTimes(run.second, run.first, line);
            return difference(run.second.answers(), reference);
        });
    }
    return line;
}

std::vector<TrackingRow> chosenRows(const std::vector<std::string>& choices, bool hasRight)
{
    std::vector<TrackingRow> rows;
    for (const TrackingRow& row : trackingRows()) {
        const auto isChosen = [&](const std::string& choice) {
            return choice == "all" || std::regex_search(row.name, patternOf(choice));
        };
        if ((hasRight || !row.needsRight) && std::any_of(choices.begin(), choices.end(), isChosen))
            rows.push_back(row);
    }
    if (rows.empty())
        throw samples::UsageError("--rows: no row of --tracking matches");
    return rows;
}

} // namespace

bool runTracking(const Options& options)
{
    const bool hasFolders = samples::fs::is_directory(options.inputs.front());
    if (!hasFolders && options.inputs.size() > 1)
        throw samples::FileError(options.inputs.front(), "is not a folder of frames");
    const cv::Mat picture =
        hasFolders ? cv::Mat() : samples::toBgr8(samples::readPicture(options.inputs.front()));
    const std::vector<TrackingRow> rows =
        chosenRows(options.rowChoices, !hasFolders || options.inputs.size() > 1);
    Report report(options);
    for (size_t n = 0; n < (hasFolders ? 1 : options.sizes.size()); ++n) {
        const Sequence sequence = hasFolders ? sequenceOfFolders(options.inputs)
                                             : sequenceOfPicture(picture, options.sizes[n]);
        for (size_t job = 0; job < rows.size(); ++job) {
            if (options.shard.owns(static_cast<int>(job)))
                report.add(measureLine(options, rows[job], sequence));
        }
    }
    return report.finish();
}

} // namespace bench
