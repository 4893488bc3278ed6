// SPDX-License-Identifier: Apache-2.0
#include "modes.hpp"

#include "common/device.hpp"
#include "common/display.hpp"
#include "common/files.hpp"
#include "common/staged_tracker.hpp"
#include "report.hpp"
#include "workload.hpp"

namespace bench {
namespace {

namespace ours = cv::oclfeat;
using catalogue::OpenClScope;
using catalogue::Operation;
using catalogue::Second;

constexpr size_t mostFrames = 64;
constexpr int rounds = 10;
constexpr size_t mostStepsARound = 200;

/// CV_8UC1 frames of one size, played forth and back without end.
struct Sequence {
    size_t period() const { return 2 * (left.size() - 1); }
    size_t frameAt(size_t step) const
    {
        return std::min(step % period(), period() - step % period());
    }

    std::vector<cv::Mat> left;
    std::vector<cv::Mat> right; ///< Empty, or as many.
    int cameras = 0;            ///< Of a rig, each a step ahead of the one before; 0 for no rig.
};

std::vector<cv::Mat> readFrames(const std::string& folder)
{
    std::vector<cv::Mat> frames;
    for (const auto& path : samples::listPictures(folder)) {
        if (frames.size() == mostFrames)
            break;
        frames.push_back(samples::readGrey(path));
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

/// A camera that nears the picture by 3%, rolls by a degree and pans by 12 pixels a frame.
Sequence sequenceOfPicture(const cv::Mat& picture, cv::Size size)
{
    const cv::Mat still = catalogue::sourceImage(picture, size, CV_8UC1);
    Sequence sequence;
    for (int frame = 0; frame < 5; ++frame) {
        const auto view = [&](int disparity) {
            const cv::Matx23d motion = catalogue::motionOf(
                size, cv::Point(12 * frame - disparity, 0), frame, std::pow(1.03, frame));
            cv::Mat seen;
            cv::warpAffine(still, seen, motion, size, cv::INTER_LINEAR, cv::BORDER_REFLECT);
            return seen;
        };
        sequence.left.push_back(view(0));
        sequence.right.push_back(view(24));
    }
    return sequence;
}

bool isOursOnDeviceIn(Column column)
{
    return column == Column::ours || column == Column::host || column == Column::pinned ||
           column == Column::offload;
}

/// One camera's frames, in the memory that a column stands for.
class Feed {
public:
    /// `callUploads` if the call takes a Mat to the device by itself.
    Feed(const std::vector<cv::Mat>& frames, Column column, bool callUploads)
        : uploads_(!callUploads && (column == Column::host || column == Column::pinned))
    {
        for (const cv::Mat& frame : frames) {
            if (column == Column::ours || column == Column::umat)
                frame.copyTo(onDevice_.emplace_back());
            else if (column == Column::pinned)
                frame.copyTo(onHost_.emplace_back(ours::pinnedMat(frame.size(), frame.type())));
            else
                onHost_.push_back(frame);
        }
    }

    /// It lasts until the next call but one.
    cv::_InputArray take(size_t frame)
    {
        if (!uploads_)
            return onHost_.empty() ? cv::_InputArray(onDevice_[frame]) : onHost_[frame];
        const size_t slot = frame % 2;
        if (std::exchange(held_.at(slot), frame) != frame)
            onHost_[frame].copyTo(uploaded_.at(slot));
        return uploaded_.at(slot);
    }

    /// The frames of a rig's cameras. It lasts until the next call.
    cv::_InputArray takeRig(const Sequence& sequence, size_t step)
    {
        rigOnHost_.clear();
        rigOnDevice_.clear();
        for (int camera = 0; camera < sequence.cameras; ++camera) {
            const size_t frame = sequence.frameAt(step + camera);
            if (onHost_.empty())
                rigOnDevice_.push_back(onDevice_[frame]);
            else if (uploads_)
                onHost_[frame].copyTo(rigOnDevice_.emplace_back());
            else
                rigOnHost_.push_back(onHost_[frame]);
        }
        return rigOnHost_.empty() ? cv::_InputArray(rigOnDevice_) : rigOnHost_;
    }

private:
    bool uploads_;
    std::vector<cv::Mat> rigOnHost_;
    std::vector<cv::UMat> rigOnDevice_;
    std::vector<cv::Mat> onHost_;
    std::vector<cv::UMat> onDevice_;
    std::array<cv::UMat, 2> uploaded_;
    std::array<size_t, 2> held_{SIZE_MAX, SIZE_MAX};
};

/// The row's tracker for a rig, whose cameras' tracks are joined.
catalogue::Function rigFunction(const Operation& row)
{
    return [tracker = ours::FeatureTracker::create(catalogue::trackerParams(row.name)),
            tracks = std::vector<catalogue::Tracks>()](const catalogue::Arguments& a) mutable {
        tracker->trackRig(a.src, tracks, a.second);
        for (const catalogue::Tracks& own : tracks)
            a.state.tracks.insert(a.state.tracks.end(), own.begin(), own.end());
    };
}

/// Empty if the row has no such column.
catalogue::Function functionOf(const Operation& row, Column column, bool isRig)
{
    if (isRig)
        return column == Column::umat || column == Column::mat ? nullptr : rigFunction(row);
    if (column == Column::umat && row.stockOnDevice == catalogue::StockOnDevice::absent)
        return {};
    if (column != Column::umat && column != Column::mat)
        return row.ours;
    if (!row.isTracker)
        return row.stock;
    const std::shared_ptr stock =
        samples::StagedTracker::ofStockCalls(catalogue::trackerParams(row.name));
    return [stock](const catalogue::Arguments& a) {
        a.state.tracks = stock->track(a.src.getMat(), a.second.getMat());
    };
}

/// The row whose answers stock's calls should give.
Operation plainRow(Operation row)
{
    if (!row.isTracker)
        return row;
    const auto tracker =
        ours::FeatureTracker::create(samples::plainParams(catalogue::trackerParams(row.name)));
    row.ours = [tracker](const catalogue::Arguments& a) {
        a.second.empty() ? tracker->track(a.src, a.state.tracks)
                         : tracker->trackStereo(a.src, a.second, a.state.tracks);
    };
    return row;
}

/// The calls of one row in one column.
class Run {
public:
    Run(const Operation& row, const Sequence& sequence, Column column)
        : isOursOnDevice(isOursOnDeviceIn(column)),
          usesOpenCl_(isOursOnDevice || column == Column::umat),
          offloads_(column == Column::offload), sequence_(sequence), second_(row.second),
          function_(functionOf(row, column, sequence.cameras > 0)),
          left_(sequence.left, column, row.isTracker && samples::isGpuChosen()),
          right_(sequence.right, column, row.isTracker && samples::isGpuChosen())
    {
        if (!function_)
            return;
        for (const cv::Mat& frame : sequence.left)
            points_.push_back(row.inputsFrom(frame, {}, cv::theRNG()).points);
        const OpenClScope scope(usesOpenCl_);
        firstMicroseconds = step();
        step();
        if (offloads_ && ours::lastBackend() != ours::BACKEND_OPENCL)
            function_ = nullptr;
    }

    /// Times whole periods, so that every frame has the same weight in every column.
    void play(double seconds)
    {
        if (!function_)
            return;
        const OpenClScope scope(usesOpenCl_);
        // Another column has had the caches, left its threads spinning, and let the device idle.
        for (double warm = step(); warm < 1e6 * seconds / 2;)
            warm += step();
        double spent = 0;
        for (size_t n = 0; n == 0 || n % sequence_.period() != 0 ||
                           (spent < 1e6 * seconds && n < mostStepsARound);
             ++n)
            spent += microseconds.emplace_back(step());
    }

    /// After `steps` calls in all, or more.
    const std::vector<Results>& answers(size_t steps = 0)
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
        const catalogue::OffloadScope scope(offloads_);
        cv::TickMeter clock;
        clock.start();
        const size_t now = answers_.size();
        const auto take = [&](Feed& feed, size_t when) {
            return sequence_.cameras > 0 ? feed.takeRig(sequence_, when)
                                         : feed.take(sequence_.frameAt(when));
        };
        function_({take(left_, now),
                   second_ == Second::nextFrame     ? take(left_, now + 1)
                   : second_ == Second::rightCamera ? take(right_, now)
                                                    : cv::_InputArray(),
                   points_[sequence_.frameAt(now)], cv::noArray(), state_});
        clock.stop();
        if (isOursOnDevice && !offloads_)
            requireBackend(ours::BACKEND_OPENCL);
        answers_.push_back(catalogue::resultsOf(cv::Mat(), state_));
        state_.wipe();
        return clock.getTimeMicro() / std::max(sequence_.cameras, 1);
    }

    bool usesOpenCl_;
    bool offloads_;
    const Sequence& sequence_;
    Second second_;
    catalogue::Function function_;
    Feed left_;
    Feed right_;
    std::vector<catalogue::Points> points_; ///< Of each frame.
    catalogue::State state_;
    std::vector<Results> answers_;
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

std::string difference(const std::vector<Results>& answers, Run& reference)
{
    const std::vector<Results>& expected = reference.answers(answers.size());
    for (size_t step = 0; step < answers.size(); ++step)
        if (!sameBits(answers[step], expected[step]))
            return cv::format("call %zu gives other points", step);
    return {};
}

/// The columns alternate, so that a slow spell of the machine is shared among them.
void timeInterleaved(const Options& options, const Operation& row, const Sequence& sequence,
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

Line measureLine(const Options& options, const Operation& row, const Sequence& sequence)
{
    Line line;
    line.row = row.name + (sequence.cameras > 0 ? cv::format("/x%d", sequence.cameras) : "");
    line.size = sequence.left.front().size();
    ours::releaseScratch();
    std::map<Column, Run> runs;
    // Apart, because a burst of work on every core slows the launches that follow it.
    for (const bool onDevice : {true, false})
        timeInterleaved(options, row, sequence, onDevice, runs, line);
    Run reference(row, sequence, Column::fallback);
    Run plain(plainRow(row), sequence, Column::fallback);
    for (auto& run : runs) {
        line.fill(run.first, [&] {
            recordTimes(run.second, run.first, line);
            return difference(run.second.answers(), run.first == Column::mat ? plain : reference);
        });
    }
    return line;
}

} // namespace

bool runTracking(const Options& options)
{
    const bool hasFolders = samples::fs::is_directory(options.inputs.front());
    if (!hasFolders && options.inputs.size() > 1)
        throw samples::FileError(options.inputs.front(), "is not a folder of frames");
    const cv::Mat picture =
        hasFolders ? cv::Mat() : samples::toBgr8(samples::readPicture(options.inputs.front()));
    std::vector<Operation> rows;
    for (const Operation& row : options.rows)
        if (!hasFolders || options.inputs.size() > 1 || row.second != Second::rightCamera)
            rows.push_back(row);
    if (rows.empty())
        throw samples::UsageError("--rows: no row of --tracking matches a single camera");
    Report report(options);
    for (size_t n = 0; n < (hasFolders ? 1 : options.sizes.size()); ++n) {
        Sequence sequence = hasFolders ? sequenceOfFolders(options.inputs)
                                       : sequenceOfPicture(picture, options.sizes[n]);
        for (size_t job = 0; job < rows.size(); ++job) {
            if (!options.shard.owns(static_cast<int>(job)))
                continue;
            sequence.cameras = 0;
            report.add(measureLine(options, rows[job], sequence));
            for (const int cameras : rows[job].isTracker ? options.cameras : std::vector<int>()) {
                sequence.cameras = cameras;
                report.add(measureLine(options, rows[job], sequence));
            }
        }
    }
    return report.finish();
}

} // namespace bench
