// SPDX-License-Identifier: Apache-2.0
#include "common/staged_tracker.hpp"

#include <opencv2/core/ocl.hpp>
#include <opencv2/oclfeat.hpp>
#include <opencv2/video/tracking.hpp>

#include <algorithm>
#include <cmath>

namespace samples {
namespace {

namespace ours = cv::oclfeat;
using Params = ours::FeatureTracker::Params;
using Points = std::vector<cv::Point2f>;

bool isNearAny(cv::Point2f point, const Points& others, float distance)
{
    return std::any_of(others.begin(), others.end(), [=](cv::Point2f other) {
        return (other - point).ddot(other - point) < double{distance} * distance;
    });
}

template <typename ImageType>
struct OurCalls {
    using Image = ImageType;
    static constexpr auto createClahe = ours::createCLAHE;
    static constexpr auto equalize = ours::equalizeHist;
    static constexpr auto flow = ours::calcOpticalFlowPyrLK;
    static constexpr auto refine = ours::cornerSubPix;

    static void buildPyramid(const Image& image, std::vector<Image>& levels, const Params& params)
    {
        ours::buildPyramid(image, levels, params.maxLevel);
    }

    Points detect(const Image& image, const Points& tracked, const Params& params)
    {
        if (!detector)
            detector = ours::GridDetector::create(params.detector);
        std::vector<cv::KeyPoint> keypoints;
        detector->replenish(image, tracked, keypoints);
        Points points;
        cv::KeyPoint::convert(keypoints, points);
        return points;
    }

    cv::Ptr<ours::GridDetector> detector;
};

struct StockCalls {
    using Image = cv::Mat;
    static constexpr auto createClahe = cv::createCLAHE;
    static constexpr auto equalize = cv::equalizeHist;
    static constexpr auto flow = cv::calcOpticalFlowPyrLK;
    static constexpr auto refine = cv::cornerSubPix;

    static void buildPyramid(const Image& image, std::vector<Image>& levels, const Params& params)
    {
        cv::buildOpticalFlowPyramid(image, levels, params.winSize, params.maxLevel);
    }

    /// Its response is 0 if there is none.
    static cv::KeyPoint bestOfCell(const Image& image, cv::Rect cell, const Points& tracked,
                                   const ours::GridDetector::Params& params)
    {
        constexpr int reach = 4; // FAST's ring, around the neighbours that may suppress a corner.
        const cv::Rect region = (cell - cv::Point(reach, reach) + cv::Size(2 * reach, 2 * reach)) &
                                cv::Rect({}, image.size());
        cv::KeyPoint best;
        std::vector<cv::KeyPoint> corners;
        for (const int threshold : {params.threshold, params.fallbackThreshold}) {
            if (threshold == 0 || best.response > 0)
                break;
            cv::FAST(image(region), corners, threshold);
            for (cv::KeyPoint& corner : corners) {
                corner.pt += cv::Point2f(region.tl());
                if (corner.response > best.response && cell.contains(corner.pt) &&
                    !isNearAny(corner.pt, tracked, params.trackRadius))
                    best = corner;
            }
        }
        return best;
    }

    static Points detect(const Image& image, const Points& tracked, const Params& params)
    {
        const cv::Size cell = params.detector.cellSize;
        cv::Mat_<bool> isTaken(cv::divUp(image.rows, cell.height),
                               cv::divUp(image.cols, cell.width), false);
        for (const cv::Point2f point : tracked)
            isTaken(cvFloor(point.y) / cell.height, cvFloor(point.x) / cell.width) = true;
        std::vector<cv::KeyPoint> best(isTaken.total());
        isTaken.forEach([&](bool taken, const int* at) {
            if (!taken)
                best[at[0] * isTaken.cols + at[1]] =
                    bestOfCell(image, {{at[1] * cell.width, at[0] * cell.height}, cell}, tracked,
                               params.detector);
        });
        std::sort(best.begin(), best.end(), [](const cv::KeyPoint& a, const cv::KeyPoint& b) {
            return std::tuple(b.response, a.pt.y, a.pt.x) < std::tuple(a.response, b.pt.y, b.pt.x);
        });
        Points points;
        for (const cv::KeyPoint& corner : best)
            if (corner.response > 0 &&
                static_cast<int>(tracked.size() + points.size()) < params.maxTracks &&
                !isNearAny(corner.pt, points, params.detector.minDistance))
                points.push_back(corner.pt);
        return points;
    }
};

template <typename Calls>
class TrackerOf final : public StagedTracker {
public:
    explicit TrackerOf(const Params& params)
        : params_(plainParams(params)),
          clahe_(Calls::createClahe(params.clipLimit, params.claheTiles))
    {
    }

    Tracks track(const cv::Mat& left, const cv::Mat& right) override
    {
        seconds = {};
        lastTick_ = cv::getTickCount();
        std::swap(last_, left_);
        prepare(left, left_);
        follow();
        replenish();
        if (!right.empty()) {
            prepare(right, right_);
            const Points matches = followed(left_, right_);
            for (size_t i = 0; i < tracks_.size(); ++i)
                tracks_[i].right = matches[i];
            endStage(Stage::stereo);
        }
        return tracks_;
    }

private:
    using Image = typename Calls::Image;

    struct View {
        Image image;
        std::vector<Image> levels;
    };

    void endStage(Stage stage)
    {
        if (std::is_same_v<Image, cv::UMat>)
            cv::ocl::finish();
        const int64 began = std::exchange(lastTick_, cv::getTickCount());
        seconds.at(static_cast<size_t>(stage)) +=
            static_cast<double>(lastTick_ - began) / cv::getTickFrequency();
    }

    void prepare(const cv::Mat& frame, View& view)
    {
        if (params_.equalization == ours::EQUALIZE_CLAHE)
            clahe_->apply(frame, view.image);
        else if (params_.equalization == ours::EQUALIZE_HISTOGRAM)
            Calls::equalize(frame, view.image);
        else
            frame.copyTo(view.image);
        endStage(Stage::equalise);
        Calls::buildPyramid(view.image, view.levels, params_);
        endStage(Stage::pyramid);
    }

    /// NaN for a point that is lost.
    Points flowOf(const View& from, const View& to, const Points& starts) const
    {
        Points ends;
        std::vector<uchar> found;
        if (!starts.empty())
            Calls::flow(from.levels, to.levels, starts, ends, found, cv::noArray(), params_.winSize,
                        params_.maxLevel, params_.criteria, 0, params_.minEigThreshold);
        for (size_t i = 0; i < ends.size(); ++i)
            ends[i] = found[i] != 0 ? ends[i] : nowhere_;
        return ends;
    }

    /// NaN for a track that does not get there and back.
    Points followed(const View& from, const View& to) const
    {
        const Points there = flowOf(from, to, points_);
        Points inside;
        std::vector<size_t> places;
        for (size_t i = 0; i < there.size(); ++i) {
            const cv::Point2d at = there[i];
            if (at.x >= 0 && at.y >= 0 && at.x <= to.image.cols - 1 && at.y <= to.image.rows - 1) {
                inside.push_back(there[i]);
                places.push_back(i);
            }
        }
        const bool checks = params_.backwardTolerance >= 0;
        const Points back = checks ? flowOf(to, from, inside) : Points();
        Points ends(there.size(), nowhere_);
        for (size_t n = 0; n < places.size(); ++n)
            if (!checks || cv::norm(back[n] - points_[places[n]]) <= params_.backwardTolerance)
                ends[places[n]] = inside[n];
        return ends;
    }

    void follow()
    {
        const Points ends = followed(last_, left_);
        const Tracks before = std::exchange(tracks_, {});
        points_.clear();
        for (size_t i = 0; i < ends.size(); ++i)
            if (!std::isnan(ends[i].x) && !isNearAny(ends[i], points_, params_.mergeDistance))
                add({before[i].id, before[i].age + 1, ends[i], before[i].point, nowhere_, 1});
        endStage(Stage::follow);
    }

    void replenish()
    {
        const size_t shortfall = params_.maxTracks - tracks_.size();
        Points fresh = shortfall > 0 ? calls_.detect(left_.image, points_, params_) : Points();
        fresh.resize(std::min(fresh.size(), shortfall));
        if (params_.subPixWindow > 0 && !fresh.empty())
            Calls::refine(left_.image, fresh, {params_.subPixWindow, params_.subPixWindow},
                          {-1, -1}, {cv::TermCriteria::COUNT + cv::TermCriteria::EPS, 20, 0.001});
        for (const cv::Point2f point : fresh)
            add({nextId_++, 0, point, point, nowhere_, 1});
        endStage(Stage::detect);
    }

    void add(const ours::Track& track)
    {
        tracks_.push_back(track);
        points_.push_back(track.point);
    }

    const cv::Point2f nowhere_{NAN, NAN};
    Params params_;
    Calls calls_;
    cv::Ptr<cv::CLAHE> clahe_;
    View last_, left_, right_;
    Tracks tracks_;
    Points points_; ///< Those of the tracks.
    int64 nextId_ = 0;
    int64 lastTick_ = 0;
};

} // namespace

Params plainParams(Params params)
{
    params.normalize = params.anchor = params.rectified = false;
    params.maxDisparity = 0;
    params.maxLevel = 3;
    params.criteria.maxCount = 30;
    params.detector.ties = ours::TIES_DROP;
    return params;
}

std::unique_ptr<StagedTracker> StagedTracker::ofOurCalls(const Params& params)
{
    if (cv::ocl::useOpenCL())
        return std::make_unique<TrackerOf<OurCalls<cv::UMat>>>(params);
    return std::make_unique<TrackerOf<OurCalls<cv::Mat>>>(params);
}

std::unique_ptr<StagedTracker> StagedTracker::ofStockCalls(const Params& params)
{
    return std::make_unique<TrackerOf<StockCalls>>(params);
}

} // namespace samples
