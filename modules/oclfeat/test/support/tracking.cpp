// SPDX-License-Identifier: Apache-2.0
#include "../test_precomp.hpp"

#include <map>

namespace opencv_test {

std::string describe(const FlowParams& p)
{
    return text("window ", p.window, ", maxLevel ", p.maxLevel, ", criteria ", p.criteria.type, " ",
                p.criteria.maxCount, " ", p.criteria.epsilon, ", flags ", p.flags, ", minEig ",
                p.minEig, ", errors ", p.wantsErrors);
}

Flow flowOf(InputArray earlier, InputArray later, const Points& starts, const FlowParams& p,
            const Points& guesses, Function Operation::*whose)
{
    State state;
    state.points = guesses;
    (make::flow(0, p).*whose)({earlier, later, starts, noArray(), state});
    return {state.points, state.status, state.errors};
}

AssertionResult sameFlow(const Flow& expected, const Flow& actual)
{
    AssertionResult same = sameBits(column(expected.ends), column(actual.ends)) << " (ends)";
    if (same)
        same = sameBits(column(expected.status), column(actual.status)) << " (status)";
    return same ? sameBits(column(expected.errors), column(actual.errors)) << " (errors)" : same;
}

Mat DefinedTracker::prepared(const Mat& image) const
{
    Mat grey = greyOf(image);
    if (params.equalization == oclfeat::EQUALIZE_HISTOGRAM)
        oclfeat::equalizeHist(grey, grey);
    if (params.equalization == oclfeat::EQUALIZE_CLAHE)
        oclfeat::createCLAHE(params.clipLimit, params.claheTiles)->apply(grey, grey);
    return grey;
}

Points DefinedTracker::positions() const
{
    Points points;
    for (const oclfeat::Track& track : tracks)
        points.push_back(track.point);
    return points;
}

//! NaN for a point that does not survive.
Points DefinedTracker::followed(const Mat& from, const Mat& to, Points predicted,
                                const Mat& mask) const
{
    const FlowParams p{params.winSize,         params.maxLevel,
                       params.criteria,        predicted.empty() ? 0 : oclfeat::FLOW_USE_INITIAL,
                       params.minEigThreshold, false};
    const Points starts = positions();
    for (size_t i = 0; i < predicted.size(); ++i)
        if (std::isnan(predicted[i].x) || std::isnan(predicted[i].y))
            predicted[i] = starts[i];
    Flow there = flowOf(from, to, starts, p, predicted);
    Points backGuesses = predicted;
    for (size_t i = 0; i < predicted.size(); ++i)
        backGuesses[i] = there.ends[i] - (predicted[i] - starts[i]);
    const Flow back = flowOf(to, from, there.ends, p, backGuesses);
    for (size_t i = 0; i < starts.size(); ++i) {
        const Point2d at = there.ends[i];
        const bool returns =
            params.backwardTolerance < 0 ||
            (back.status[i] != 0 && cv::norm(back.ends[i] - starts[i]) <= params.backwardTolerance);
        if (!(there.status[i] != 0 && returns && at.x >= 0 && at.y >= 0 && at.x <= to.cols - 1 &&
              at.y <= to.rows - 1 && (mask.empty() || mask.at<uchar>(Point(at)) != 0)))
            there.ends[i] = {NAN, NAN};
    }
    return there.ends;
}

Points DefinedTracker::detected(const Mat& image, const Mat& mask, int shortfall) const
{
    GridParams p = params.detector;
    std::vector<Size> grids;
    int64 cells = 0;
    for (const Mat& level : reference::gridLevels(image, p)) {
        if (std::min(level.cols, level.rows) >= 7 && (p.gridPerLevel || grids.empty())) {
            grids.emplace_back(divUp(level.cols, p.cellSize.width),
                               divUp(level.rows, p.cellSize.height));
            cells += grids.back().area();
        }
    }
    const bool isCrowded = params.maxTracks > cells * p.perCell;
    const bool byRounds = isCrowded && !p.levelQuotas;
    if (isCrowded) {
        p.perCell = INT_MAX;
        p.threshold = p.fallbackThreshold > 0 ? p.fallbackThreshold : p.threshold;
    }
    p.maxFeatures = byRounds ? 0 : shortfall;
    p.minDistance = byRounds ? 0 : p.minDistance;
    const KeyPoints keypoints = gridOf(image, p, positions(), mask);
    Points fresh;
    if (!byRounds) {
        KeyPoint::convert(keypoints, fresh);
        return fresh;
    }

    using Cell = std::tuple<int, int, int>;
    const auto cellAt = [&](int grid, Point2d at) {
        return Cell(grid, cvFloor(at.y / p.cellSize.height), cvFloor(at.x / p.cellSize.width));
    };
    std::map<Cell, int> rounds;
    for (int grid = 0; grid < static_cast<int>(grids.size()); ++grid)
        for (const Point2d at : positions())
            ++rounds[cellAt(grid, at / std::pow(p.scaleFactor, grid))];
    std::map<std::tuple<int, float, Cell>, Point2f> ranked;
    for (const KeyPoint& k : keypoints) {
        const Cell cell =
            p.gridPerLevel
                ? cellAt(k.octave, Point(Point2d(k.pt) / std::pow(p.scaleFactor, k.octave)))
                : cellAt(0, k.pt);
        ranked[{rounds[cell]++, -k.response, cell}] = k.pt;
    }
    for (const auto& entry : ranked) {
        const auto isClose = [&](Point2d other) {
            return cv::norm(other - Point2d(entry.second)) < params.detector.minDistance;
        };
        if (static_cast<int>(fresh.size()) < shortfall &&
            std::none_of(fresh.begin(), fresh.end(), isClose))
            fresh.push_back(entry.second);
    }
    return fresh;
}

Tracks DefinedTracker::track(const Mat& left, const Mat& right, const Mat& mask,
                             const Points& predicted)
{
    const Mat image = prepared(left);
    const Point2f nowhere(NAN, NAN);
    const Points ends =
        image.size() == last.size() ? followed(last, image, predicted, mask) : Points();
    Tracks kept;
    for (size_t i = 0; i < ends.size(); ++i) {
        const auto isClose = [&](const oclfeat::Track& other) {
            return cv::norm(Point2d(other.point) - Point2d(ends[i])) < params.mergeDistance;
        };
        if (!std::isnan(ends[i].x) && std::none_of(kept.begin(), kept.end(), isClose))
            kept.push_back({tracks[i].id, tracks[i].age + 1, ends[i], tracks[i].point, nowhere});
    }
    tracks = kept;
    last = image;

    if (const int shortfall = params.maxTracks - static_cast<int>(tracks.size()); shortfall > 0) {
        Points fresh = detected(image, mask, shortfall);
        if (params.subPixWindow > 0)
            oclfeat::cornerSubPix(image, fresh, {params.subPixWindow, params.subPixWindow},
                                  {-1, -1}, {TermCriteria::COUNT + TermCriteria::EPS, 20, 0.001});
        for (const Point2f point : fresh)
            tracks.push_back({nextId++, 0, point, point, nowhere});
    }
    if (!right.empty()) {
        const Points matches = followed(image, prepared(right), {}, Mat());
        for (size_t i = 0; i < tracks.size(); ++i)
            tracks[i].right = matches[i];
    }
    return tracks;
}

void DefinedTracker::drop(const std::vector<int64>& ids)
{
    for (const int64 id : ids)
        tracks.erase(std::remove_if(tracks.begin(), tracks.end(),
                                    [id](const oclfeat::Track& track) { return track.id == id; }),
                     tracks.end());
}

Tracks tracksOf(oclfeat::FeatureTracker& tracker, Memory path, const Mat& left, const Mat& right,
                InputArray mask, InputArray predicted)
{
    std::optional<OpenClScope> onCpu;
    if (path == Memory::Host)
        onCpu.emplace(false);
    Tracks tracks;
    Placed image(left, path);
    if (right.empty())
        tracker.track(image.array(), tracks, mask, predicted);
    else
        tracker.trackStereo(image.array(), Placed(right, path).array(), tracks, mask, predicted);
    EXPECT_TRUE(ranIn(path));
    return tracks;
}

} // namespace opencv_test
