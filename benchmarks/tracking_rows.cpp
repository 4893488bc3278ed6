// SPDX-License-Identifier: Apache-2.0
#include "tracking_rows.hpp"

#include "common/device.hpp"
#include "common/staged_tracker.hpp"

#include <opencv2/video/tracking.hpp>

namespace bench {
namespace {

namespace ours = cv::oclfeat;
using Points = std::vector<cv::Point2f>;
using TrackerParams = ours::FeatureTracker::Params;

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

private:
    bool uploads_;
    std::vector<cv::Mat> onHost_;
    std::vector<cv::UMat> onDevice_;
    std::array<cv::UMat, 2> uploaded_;
    std::array<size_t, 2> held_{SIZE_MAX, SIZE_MAX};
};

bool isStock(Column column)
{
    return column == Column::mat || column == Column::umat;
}

struct PointCalls {
    PointCalls(const Sequence& sequence, Column column, int count)
        : frames(sequence.left, column, false)
    {
        for (const cv::Mat& frame : sequence.left)
            ours::goodFeaturesToTrack(frame, corners.emplace_back(), count, 0.001, 5);
    }

    cv::Mat takeAnswer()
    {
        cv::Mat_<cv::Vec4f> table;
        status.resize(ends.size());
        errors.resize(ends.size());
        // Stock leaves the error of a lost point unwritten.
        for (size_t i = 0; i < ends.size(); ++i)
            table.push_back(
                cv::Vec4f(ends[i].x, ends[i].y, status[i], status[i] != 0 ? errors[i] : 0));
        ends.clear();
        return table;
    }

    Feed frames;
    std::vector<Points> corners; ///< Of each frame.
    Points ends;
    std::vector<uchar> status;
    std::vector<float> errors;
};

TrackingRow flowRow(int count)
{
    return {"flow" + std::to_string(count), false,
            [count](const Sequence& sequence, Column column) {
                const auto c = std::make_shared<PointCalls>(sequence, column, count);
                const auto flow =
                    isStock(column) ? cv::calcOpticalFlowPyrLK : ours::calcOpticalFlowPyrLK;
                const auto call = [c, flow, &sequence](size_t step) {
                    const size_t from = sequence.frameAt(step);
                    const TrackerParams usual;
                    flow(c->frames.take(from), c->frames.take(sequence.frameAt(step + 1)),
                         c->corners[from], c->ends, c->status, c->errors, usual.winSize,
                         usual.maxLevel, usual.criteria, 0, usual.minEigThreshold);
                };
                return Player{call, [c] { return c->takeAnswer(); }};
            }};
}

TrackingRow subPixelRow(int count)
{
    return {"subPix" + std::to_string(count), false,
            [count](const Sequence& sequence, Column column) {
                if (column == Column::umat)
                    return Player();
                const auto c = std::make_shared<PointCalls>(sequence, column, count);
                const auto refine = isStock(column) ? cv::cornerSubPix : ours::cornerSubPix;
                const auto call = [c, refine, &sequence](size_t step) {
                    const size_t frame = sequence.frameAt(step);
                    c->ends = c->corners[frame];
                    refine(c->frames.take(frame), c->ends, {5, 5}, {-1, -1},
                           {cv::TermCriteria::COUNT + cv::TermCriteria::EPS, 40, 0.001});
                };
                return Player{call, [c] { return c->takeAnswer(); }};
            }};
}

Player trackerPlayer(const Sequence& sequence, Column column, const TrackerParams& params,
                     bool isStereo)
{
    const auto tracks = std::make_shared<samples::Tracks>();
    const auto answer = [tracks] {
        cv::Mat_<cv::Vec<float, 8>> table;
        for (const auto& [id, age, point, previous, right] : std::exchange(*tracks, {}))
            table.push_back(cv::Vec<float, 8>(static_cast<float>(id), static_cast<float>(age),
                                              point.x, point.y, previous.x, previous.y, right.x,
                                              right.y));
        return table;
    };
    if (column == Column::umat)
        return {};
    if (column == Column::mat) {
        const std::shared_ptr stock = samples::StagedTracker::ofStockCalls(params);
        return {[stock, tracks, isStereo, &sequence](size_t step) {
                    const size_t frame = sequence.frameAt(step);
                    *tracks = stock->track(sequence.left[frame],
                                           isStereo ? sequence.right[frame] : cv::Mat());
                },
                answer};
    }
    return {[tracker = ours::FeatureTracker::create(params), tracks, isStereo, &sequence,
             left = Feed(sequence.left, column, samples::isGpuChosen()),
             right = Feed(sequence.right, column, samples::isGpuChosen())](size_t step) mutable {
                const size_t frame = sequence.frameAt(step);
                if (isStereo)
                    tracker->trackStereo(left.take(frame), right.take(frame), *tracks);
                else
                    tracker->track(left.take(frame), *tracks);
            },
            answer};
}

TrackingRow trackerRow(const std::string& name, const TrackerParams& params, bool isStereo)
{
    return {name, isStereo, [=](const Sequence& sequence, Column column) {
                return trackerPlayer(sequence, column, params, isStereo);
            }};
}

} // namespace

std::vector<TrackingRow> trackingRows()
{
    TrackerParams forward;
    forward.backwardTolerance = -1;
    TrackerParams everything;
    everything.equalization = ours::EQUALIZE_CLAHE;
    everything.subPixWindow = 5;
    return {trackerRow("tracker", {}, false),
            trackerRow("trackerForward", forward, false),
            trackerRow("trackerStereo", everything, true),
            flowRow(200),
            flowRow(1000),
            flowRow(10000),
            subPixelRow(200)};
}

} // namespace bench
