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
constexpr size_t mostSteps = 2000;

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

class RowMeter {
public:
    RowMeter(const TrackingRow& row, const Sequence& sequence, const Method& method, Line& line)
        : row_(row), sequence_(sequence), method_(method), line_(line),
          reference_(row.player(sequence, Column::fallback))
    {
    }

    /// What is wrong with the answers; empty if nothing is, or if the row has no such column.
    std::string measure(Column column)
    {
        const bool isOursOnDevice =
            column == Column::ours || column == Column::host || column == Column::pinned;
        const OpenClScope scope(isOursOnDevice || column == Column::umat);
        const Player player = row_.player(sequence_, column);
        if (!player.call)
            return {};
        ours::releaseScratch();

        Answer answers;
        std::vector<double> times;
        const auto play = [&](size_t steps) {
            double seconds = 0;
            for (size_t n = 0; n < steps; ++n) {
                cv::TickMeter clock;
                clock.start();
                player.call(answers.size());
                clock.stop();
                if (isOursOnDevice && ours::lastBackend() != ours::BACKEND_OPENCL)
                    throw std::runtime_error("took the other path: " + ours::lastFallbackReason());
                answers.push_back(player.answer());
                times.push_back(clock.getTimeMicro());
                seconds += clock.getTimeSec();
            }
            return seconds;
        };
        const double first = play(1);
        play(1);
        times.clear();
        // Whole periods, so that every frame has the same weight in every column.
        for (double spent = 0; method_.timed && times.size() < mostSteps &&
                               (times.empty() || spent < method_.budgetSeconds);)
            spent += play(sequence_.period());

        std::sort(times.begin(), times.end());
        const auto quantile = [&](double share) {
            return times[static_cast<size_t>(share * static_cast<double>(times.size() - 1))];
        };
        if (method_.timed)
            line_.microseconds[column] = quantile(0.5);
        if (method_.timed && isOursOnDevice) {
            line_.tailRatio = std::max(line_.tailRatio.value_or(0), quantile(0.99) / quantile(0.5));
            line_.firstMilliseconds = line_.firstMilliseconds.value_or(1e3 * first);
        }
        if (column == Column::ours)
            line_.workingBytes = ours::scratchBytes();
        return difference(answers);
    }

private:
    std::string difference(const Answer& answers)
    {
        const OpenClScope scope(false);
        for (size_t step = 0; step < answers.size(); ++step) {
            if (step == expected_.size()) {
                reference_.call(step);
                expected_.push_back(reference_.answer());
            }
            if (!sameBits({answers[step]}, {expected_[step]}))
                return cv::format("call %zu gives other points", step);
        }
        return {};
    }

    const TrackingRow& row_;
    const Sequence& sequence_;
    const Method& method_;
    Line& line_;
    Player reference_;
    Answer expected_; ///< For each step so far.
};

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
            if (!options.shard.owns(static_cast<int>(job)))
                continue;
            Line line;
            line.row = rows[job].name;
            line.size = sequence.left.front().size();
            RowMeter meter(rows[job], sequence, options.method, line);
            for (const Column column : options.columns)
                line.fill(column, [&] { return meter.measure(column); });
            report.add(line);
        }
    }
    return report.finish();
}

} // namespace bench
