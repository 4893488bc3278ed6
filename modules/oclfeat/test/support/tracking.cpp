// SPDX-License-Identifier: Apache-2.0
#include "../test_precomp.hpp"

namespace opencv_test {
namespace {

const Point2f nowhere(NAN, NAN);

} // namespace

std::string describe(const FlowParams& p)
{
    return text("window ", p.window, ", maxLevel ", p.maxLevel, ", criteria ", p.criteria.type, " ",
                p.criteria.maxCount, " ", p.criteria.epsilon, ", flags ", p.flags, ", minEig ",
                p.minEig, ", errors ", p.wantsErrors);
}

Points aroundTheEdges(Size size, Size window, int count)
{
    const auto along = [&](int length, int side) {
        const float offset = rng.uniform(-1.F, 1.F) * static_cast<float>(side);
        const float position = offset + pick(rng, {0, length, rng.uniform(0, length)});
        return oneIn(rng, 4) ? std::round(2 * position) / 2 : position;
    };
    Points points(count);
    for (Point2f& point : points)
        point = {along(size.width, window.width), along(size.height, window.height)};
    return points;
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

TrackerParams composable(TrackerParams p)
{
    p.anchor = p.rectified = false;
    p.maxDisparity = 0;
    return p;
}

bool isInside(const Mat& image, Point2f at)
{
    return at.x >= 0 && at.y >= 0 && at.x <= image.cols - 1 && at.y <= image.rows - 1;
}

Points pointsOf(const Tracks& tracks)
{
    Points points;
    for (const Track& track : tracks)
        points.push_back(track.point);
    return points;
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

//! NaN for a point that does not survive.
Points DefinedTracker::followed(const Mat& from, const Mat& to, Points predicted,
                                int maxLevel) const
{
    const int flags = (predicted.empty() ? 0 : oclfeat::FLOW_USE_INITIAL) |
                      (params.normalize ? oclfeat::FLOW_NORMALIZED : 0);
    const FlowParams p{params.winSize,         maxLevel, params.criteria, flags,
                       params.minEigThreshold, false};
    const Points starts = pointsOf(tracks);
    for (size_t i = 0; i < predicted.size(); ++i)
        if (std::isnan(predicted[i].x) || std::isnan(predicted[i].y))
            predicted[i] = starts[i];
    Flow there = flowOf(from, to, starts, p, predicted);
    Points backGuesses = predicted;
    for (size_t i = 0; i < predicted.size(); ++i)
        backGuesses[i] = there.ends[i] - (predicted[i] - starts[i]);
    const Flow back = flowOf(to, from, there.ends, p, backGuesses);
    for (size_t i = 0; i < starts.size(); ++i) {
        const bool returns =
            params.backwardTolerance < 0 ||
            (back.status[i] != 0 && cv::norm(back.ends[i] - starts[i]) <= params.backwardTolerance);
        if (there.status[i] == 0 || !returns || !isInside(to, there.ends[i]))
            there.ends[i] = nowhere;
    }
    return there.ends;
}

Points DefinedTracker::matched(const Mat& left, const Mat& right) const
{
    Points matches = followed(left, right, {}, params.maxLevel);
    if (params.maxDisparity > 0) {
        const int top = std::min(params.maxLevel, 1);
        const Size bound = params.winSize / (params.normalize ? 2 : 1);
        const std::vector<Mat> lefts = flowLevels(left, bound, top);
        const Mat searched = flowLevels(right, bound, top).back();
        const int scale = static_cast<int>(lefts.size());
        Points starts = pointsOf(tracks);
        for (Point2f& start : starts)
            start.x -= scale * bestDisparity(lefts.back(), searched, start / scale,
                                             params.maxDisparity / scale);
        const Points seconds = followed(left, right, starts, top);
        for (size_t i = 0; i < tracks.size(); ++i) {
            const auto score = [&](Point2f at) {
                return blockCorrelation(left, tracks[i].point, right, at);
            };
            if (params.rectified || std::isnan(matches[i].x) ||
                (!std::isnan(seconds[i].x) && score(seconds[i]) > score(matches[i])))
                matches[i] = seconds[i];
        }
    }
    for (size_t i = 0; i < tracks.size() && params.rectified; ++i)
        if (const Point2f d = tracks[i].point - matches[i]; std::abs(d.y) > 1.5 || d.x < -0.5)
            matches[i] = nowhere;
    return matches;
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
    const KeyPoints keypoints = gridOf(image, p, pointsOf(tracks), mask);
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
        for (const Point2d at : pointsOf(tracks))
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
    const Points ends =
        image.size() == last.size() ? followed(last, image, predicted, params.maxLevel) : Points();
    const auto isAllowed = [&](Point2f at) {
        return isInside(image, at) && (mask.empty() || mask.at<uchar>(Point(at)) != 0);
    };
    if (!params.anchor)
        anchors.clear();
    Tracks kept;
    for (size_t i = 0; i < ends.size(); ++i) {
        if (!isAllowed(ends[i]))
            continue;
        const Track& old = tracks[i];
        Point2d at = ends[i];
        const float quality = params.anchor ? anchors[old.id].align(last, old.point, image, at) : 1;
        const auto isClose = [&](const Track& other) {
            return cv::norm(Point2d(other.point) - at) < params.mergeDistance;
        };
        if (isAllowed(at) && std::none_of(kept.begin(), kept.end(), isClose))
            kept.push_back({old.id, old.age + 1, at, old.point, nowhere, quality});
    }
    tracks = kept;
    last = image;

    if (const int shortfall = params.maxTracks - static_cast<int>(tracks.size()); shortfall > 0) {
        Points fresh = detected(image, mask, shortfall);
        if (params.subPixWindow > 0)
            oclfeat::cornerSubPix(image, fresh, {params.subPixWindow, params.subPixWindow},
                                  {-1, -1}, {TermCriteria::COUNT + TermCriteria::EPS, 20, 0.001});
        for (const Point2f point : fresh)
            tracks.push_back({nextId++, 0, point, point, nowhere, 1});
    }
    if (!right.empty()) {
        const Points matches = matched(image, prepared(right));
        for (size_t i = 0; i < tracks.size(); ++i)
            tracks[i].right = matches[i];
    }
    return tracks;
}

void DefinedTracker::drop(const std::vector<int64>& ids)
{
    for (const int64 id : ids)
        tracks.erase(std::remove_if(tracks.begin(), tracks.end(),
                                    [id](const Track& track) { return track.id == id; }),
                     tracks.end());
}

std::vector<int64> DefinedTracker::add(const Points& points)
{
    std::vector<int64> ids;
    for (const Point2f point : points) {
        ids.push_back(isInside(last, point) ? nextId++ : -1);
        if (ids.back() >= 0)
            tracks.push_back({ids.back(), 0, point, point, nowhere, 1});
    }
    return ids;
}

void DefinedTracker::adopt(const Tracks& actual)
{
    tracks = actual;
    if (!tracks.empty() && tracks.back().age == 0)
        nextId = tracks.back().id + 1;
}

Tracks tracksOf(FeatureTracker& tracker, Memory path, const Mat& left, const Mat& right,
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

TwinTrackers::TwinTrackers(const TrackerParams& p)
    : tested(FeatureTracker::create(p)), onCpu(FeatureTracker::create(p))
{
}

Tracks TwinTrackers::track(Memory path, const Mat& left, const Mat& right, const Mat& mask,
                           const Points& predicted) const
{
    Tracks expected = tracksOf(*onCpu, Memory::Host, left, right, mask, predicted);
    EXPECT_TRUE(sameList(expected, tracksOf(*tested, path, left, right, mask, predicted))) << path;
    return expected;
}

std::vector<int64> TwinTrackers::add(InputArray points) const
{
    std::vector<int64> expected;
    std::vector<int64> ids;
    onCpu->add(points, expected);
    tested->add(points, ids);
    EXPECT_EQ(expected, ids);
    return ids;
}

void TwinTrackers::drop(const std::vector<int64>& ids) const
{
    onCpu->drop(ids);
    tested->drop(ids);
}

void TwinTrackers::setParams(const TrackerParams& p) const
{
    onCpu->setParams(p);
    tested->setParams(p);
}

} // namespace opencv_test
