// SPDX-License-Identifier: Apache-2.0
// The operations that give lists from a whole image: detectors, descriptors and matching.
#include "catalogue.hpp"

namespace catalogue {

using namespace cv;
using oclfeat::GridDetector;

namespace {

Mat responseOf(const Mat& image, int blockSize, reference::Measure measure, Memory path)
{
    const Memory memory = image.depth() == CV_8U ? Memory::Host : path;
    return make::response(image.type(), blockSize, 3, measure)
        .resultIn(memory, Placed(image, memory).array());
}

} // namespace

Points definedFeatures(const Mat& image, const FeatureParams& p, const Mat& mask, Memory path)
{
    return reference::goodFeatures(responseOf(image, p.blockSize, {p.harris, p.k}, path),
                                   p.maxCorners, p.quality, p.minDistance, mask);
}

KeyPoints definedGrid(const Mat& image, const GridParams& p, const Points& tracked, const Mat& mask,
                      Memory path)
{
    return reference::grid(image, p, tracked, mask, [&](const Mat& level) {
        return responseOf(level, p.blockSize, {p.response == oclfeat::RESPONSE_HARRIS, 0.04}, path);
    });
}

GridParams withLevels(int levels, Size cellSize)
{
    GridParams p;
    p.levels = levels;
    p.cellSize = cellSize;
    return p;
}

GridParams orbSlamLevels()
{
    GridParams p = withLevels(8, {35, 35});
    p.scaleFactor = 1.2;
    p.gridPerLevel = true;
    p.fallbackThreshold = 7;
    return p;
}

GridParams orbSlamPreset()
{
    GridParams p = orbSlamLevels();
    p.ties = oclfeat::TIES_DROP;
    p.margin = 19;
    p.perCell = 4;
    p.maxFeatures = 1000;
    p.levelQuotas = true;
    return p;
}

GridParams svoParams()
{
    GridParams p = withLevels(3, {30, 30});
    p.response = oclfeat::RESPONSE_MIN_EIGEN;
    return p;
}

Operation make::fastScore(int type, int threshold, int arcLength)
{
    Operation op = entry("fastScore", type, Exactness::all, "fastScore");
    op.arguments = text("threshold ", threshold);
    op.dstType = type;
    op.ours = [=](const Arguments& a) { oclfeat::fastScore(a.src, a.dst, threshold, arcLength); };
    op.define = [=](const Inputs& in) {
        return reference::Answer{Mat_<double>(reference::fastScore(in.src, threshold, arcLength)),
                                 0};
    };
    return op;
}

Operation make::fast(int type, int threshold, bool suppression, int arcLength)
{
    Operation op = entry("FAST", type, Exactness::all, "fastScore");
    op.ours = [=](const Arguments& a) {
        oclfeat::FAST(a.src, a.state.keypoints[0], threshold, suppression, arcLength);
    };
    if (type == CV_8UC1 && arcLength == 9)
        op.stock = [=](const Arguments& a) {
            FAST(a.src, a.state.keypoints[0], threshold, suppression);
        };
    op.define = [=](const Inputs& in) {
        return exactly(&State::keypoints,
                       {reference::fast(in.src, threshold, suppression, arcLength)});
    };
    return op;
}

Operation make::goodFeatures(const FeatureParams& p)
{
    Operation op = entry(text("goodFeatures", p.maxCorners > 0 ? text(p.maxCorners) : "All"),
                         CV_8UC1, Exactness::all, "responseSmall");
    op.ours = [=](const Arguments& a) {
        oclfeat::goodFeaturesToTrack(a.src, a.state.points, p.maxCorners, p.quality, p.minDistance,
                                     a.second, p.blockSize, p.harris, p.k);
    };
    op.stock = [=](const Arguments& a) {
        goodFeaturesToTrack(a.src, a.state.points, p.maxCorners, p.quality, p.minDistance, a.second,
                            p.blockSize, p.harris, p.k);
    };
    op.define = [=](const Inputs& in) {
        return exactly(&State::points, definedFeatures(in.src, p, in.second));
    };
    return op;
}

Operation make::grid(const std::string& name, const GridParams& p)
{
    Operation op = entry(name, CV_8UC1, Exactness::all, "fastScore");
    op.ours = [=](const Arguments& a) {
        GridDetector& detector = a.state.kept([&] { return GridDetector::create(p); });
        if (a.points.empty())
            detector.detect(a.src, a.state.keypoints[0], a.second);
        else
            detector.replenish(a.src, a.points, a.state.keypoints[0], a.second);
    };
    op.define = [=](const Inputs& in) {
        return exactly(&State::keypoints, {definedGrid(in.src, p, in.points, in.second)});
    };
    return op;
}

Operation make::describing(const std::string& name, const std::function<Ptr<Feature2D>()>& create)
{
    Operation op = entry(name, CV_8UC1, Exactness::all, "");
    op.ours = [=](const Arguments& a) {
        a.state.kept(create).detectAndCompute(a.src, a.second, a.state.keypoints[0], a.dst);
    };
    return op;
}

Operation make::hamming(int count, bool crossCheck)
{
    Operation op =
        entry(text(crossCheck ? "crossCheck" : "hamming", count), CV_8UC1, Exactness::all, "");
    op.second = Second::otherView;
    op.prepare = [=](Inputs& in, RNG&) {
        for (Mat* view : {&in.src, &in.second}) {
            KeyPoints keypoints;
            Mat found;
            oclfeat::ORB::create(count)->detectAndCompute(*view, noArray(), keypoints, found);
            // Random ones follow, in case the view has too few corners.
            RNG random(view->at<uchar>(0, 0) + 1);
            found.push_back(noise(random, {32, count}, CV_8UC1));
            *view = found.rowRange(0, count).clone();
        }
    };
    // Both go through OpenCV's own interface. Stock appends to its result.
    const auto match = [=](const BFMatcher& matcher, const Arguments& a) {
        matcher.knnMatch(a.src, a.second, a.state.matches, crossCheck ? 1 : 2);
    };
    op.ours = [=](const Arguments& a) { match(oclfeat::BFMatcher(NORM_HAMMING, crossCheck), a); };
    op.stock = [=](const Arguments& a) {
        a.state.matches.clear();
        match(BFMatcher(NORM_HAMMING, crossCheck), a);
    };
    return op;
}

namespace {

//! Masks out discs, as a tracker does around the points that it follows.
void addTrackerMask(Inputs& in, RNG& rng)
{
    in.second = Mat(in.src.size(), CV_8UC1, Scalar(255));
    for (int i = 0; i < 50; ++i)
        circle(in.second, randomPoint(rng, in.src.size()), 30, 0, FILLED);
}

void addDiscMask(Inputs& in, RNG& rng)
{
    in.second = discMask(rng, in.src.size());
}

void addFourTracks(Inputs& in, RNG& rng)
{
    in.points = randomTracks(rng, in.src.size(), 4);
}

void makeSmooth(Inputs& in, RNG&)
{
    Mat smooth;
    GaussianBlur(in.src, smooth, {}, 2);
    in.src = smooth;
}

Operation fastScoreThenNms()
{
    Operation op = entry("fastNMS", CV_8UC1, Exactness::all, "fastScore");
    op.outputs = 2;
    op.ours = [](const Arguments& a) {
        oclfeat::fastScore(a.src, itemOf(a.dst, 0), 20);
        oclfeat::fastNMS(itemOf(a.dst, 0), itemOf(a.dst, 1));
    };
    return op;
}

//! With noise for scores. If `isListed`, the positive ones are also given as candidates.
Operation suppression(bool isListed)
{
    Operation op = entry(isListed ? "listedNMS" : "NMS", CV_8UC1, Exactness::all, "");
    op.prepare = [=](Inputs& in, RNG& rng) {
        makeNoise(in, rng);
        if (isListed)
            in.second = column(reference::positivePixels(in.src));
    };
    op.ours = [](const Arguments& a) { oclfeat::fastNMS(a.src, a.state.pixels, a.second); };
    op.define = [](const Inputs& in) {
        return exactly(
            &State::pixels,
            reference::suppress(in.src, reference::positivePixels(in.src), oclfeat::TIES_DROP));
    };
    return op;
}

Operation stereoGrid(int levels)
{
    Operation op = entry(text("grid", levels, "Stereo"), CV_8UC1, Exactness::all, "fastScore");
    op.second = Second::otherView;
    op.takesPair = true;
    op.ours = [p = withLevels(levels)](const Arguments& a) {
        a.state.kept([&] { return GridDetector::create(p); }).detect(a.src, a.state.keypoints);
    };
    return op;
}

//! Replenishes a 5x5 grid that already holds 100 tracks.
Operation openVins(const std::string& name, float minDistance)
{
    Operation op = entry(name, CV_8UC1, Exactness::all, "fastScore");
    op.prepare = [](Inputs& in, RNG& rng) {
        for (int i = 0; i < 100; ++i)
            in.points.emplace_back(randomPoint(rng, in.src.size()));
    };
    op.ours = [=](const Arguments& a) {
        GridParams p = withLevels(1, {divUp(a.src.cols(), 5), divUp(a.src.rows(), 5)});
        p.perCell = 9;
        p.minDistance = minDistance;
        a.state.kept([&] { return GridDetector::create(p); })
            .replenish(a.src, a.points, a.state.keypoints[0]);
    };
    return op;
}

Operation describingGrid(const std::string& name, const GridParams& p)
{
    return make::describing(name, [p] { return GridDetector::create(p); });
}

Operation orb(int features, bool isMasked = false)
{
    Operation op = make::describing(text("ORB", features, isMasked ? "Masked" : ""),
                                    [=] { return oclfeat::ORB::create(features); });
    op.isOrderFree = true;
    op.stock = [=](const Arguments& a) {
        ORB::create(features)->detectAndCompute(a.src, a.second, a.state.keypoints[0], a.dst);
    };
    return isMasked ? preparing(op, "", addTrackerMask) : op;
}

Operation orbOfGivenKeypoints()
{
    Operation op = entry("givenKeypoints", CV_8UC1, Exactness::all, "");
    op.ours = [](const Arguments& a) {
        const Point2f last(a.src.size() - Size(1, 1));
        // A line of pixels has no second level.
        const int octave = std::min(last.x, last.y) > 0 ? 1 : 0;
        a.state.keypoints[0] = {{last, 31, 45, 0, octave}, {last / 2, 31, 200}};
        oclfeat::ORB::create(4, 1.2F, 2, 0)->compute(a.src, a.state.keypoints[0], a.dst);
    };
    return op;
}

//! There is a random query for each row of the view, and the second image is the mask.
Operation maskedCrossCheck()
{
    RNG random(1);
    const Mat train = noise(random, {32, 41}, CV_8UC1);
    Operation op = entry("maskedCrossCheck", CV_8UC1, Exactness::all, "");
    op.prepare = [=](Inputs& in, RNG& rng) {
        in.src = noise(rng, {train.cols, in.src.rows}, CV_8UC1);
        in.second = noise(rng, {train.rows, in.src.rows}, CV_8UC1) > 60;
    };
    op.ours = [=](const Arguments& a) {
        oclfeat::BFMatcher(NORM_HAMMING, true).knnMatch(a.src, train, a.state.matches, 1, a.second);
    };
    op.define = [=](const Inputs& in) {
        return exactly(&State::matches,
                       reference::nearest(in.src, {train}, {in.second}, NORM_HAMMING, 1, true));
    };
    return op;
}

//! Each stage of the grid runs in one of these, even on a tiny image.
void addCheckedGrids(Table& table)
{
    const GridParams halving = withLevels(2, {16, 16});
    GridParams resizing = halving;
    resizing.scaleFactor = 1.2;
    resizing.gridPerLevel = true;
    resizing.fallbackThreshold = 7;
    resizing.perCell = 2;
    resizing.response = oclfeat::RESPONSE_MIN_EIGEN;
    resizing.trackRadius = 4;
    GridParams spacing = withLevels(1, {60, 60});
    spacing.perCell = 9;
    spacing.threshold = 5;
    spacing.minDistance = 4;
    GridParams quotas = halving;
    quotas.threshold = 5;
    quotas.perCell = 3;
    quotas.maxFeatures = 3;
    quotas.levelQuotas = true;
    const Operation tracked = preparing(make::grid("gridResizing", resizing), "", addFourTracks);
    table.add("tests", {checked(make::grid("gridHalving", halving)),
                        checked(preparing(tracked, "", addDiscMask)),
                        checked(preparing(make::grid("gridSpacing", spacing), "", addFourTracks)),
                        checked(preparing(describingGrid("gridQuotas", quotas), "", makeRoom))});
}

} // namespace

void addListOperations(Table& table)
{
    using make::grid;
    using make::hamming;
    const Operation fast = make::fast(CV_8UC1, 20);
    const Operation goodFeatures = make::goodFeatures({1000, 0.01, 10});
    constexpr int deepThreshold = 20 * 257; // The same contrast in 16 bits.

    table.add("targets",
              {fastScoreThenNms(), costing(fast, {1, 2, 0, 1}), costing(goodFeatures, {1, 4, 0, 1}),
               grid("grid1", withLevels(1)), grid("grid4", withLevels(4)), stereoGrid(4),
               grid("orbSlam3Quotas", orbSlamPreset())});
    table.add("matching", {orb(1000), orb(1000, true), orb(10000),
                           describingGrid("orbSlam3Described", orbSlamPreset()),
                           costing(hamming(1000, false), {1, 2, 0, 1}), hamming(1000, true),
                           hamming(10000, false)});
    table.add("types", {make::fastScore(CV_8UC1, 20), make::fastScore(CV_16UC1, deepThreshold),
                        make::fast(CV_16UC1, deepThreshold)});
    table.add("layouts", misaligned(fast));
    table.add("layouts", misaligned(goodFeatures));

    GridParams strongest = orbSlamPreset();
    strongest.perCell = 2;
    strongest.levelQuotas = false;
    Operation vins = preparing(make::goodFeatures({150, 0.01, 30}), "", addTrackerMask);
    vins.name = "vins/8U";
    table.add("slam", {grid("orbSlam3", orbSlamLevels()), grid("orbSlam3Top1000", strongest),
                       openVins("openVins", 0), openVins("openVinsSpaced", 10),
                       grid("svo", svoParams()), vins});
    table.add("lists", {preparing(fast, "smooth", makeSmooth), preparing(fast, "noise", makeNoise),
                        make::goodFeatures({0, 0.01, 10})});

    const Operation tinyOrb = make::describing("maskedORB", [] {
        return oclfeat::ORB::create(4, 1.2F, 3, 0, 0, 2, ORB::HARRIS_SCORE, 31, 5);
    });
    table.add("tests", {checked(suppression(false)), checked(suppression(true)),
                        checked(make::fast(CV_8UC1, 5)),
                        checked(preparing(make::goodFeatures({20, 0.01, 4}), "", addDiscMask)),
                        checked(preparing(preparing(tinyOrb, "", makeRoom), "", addDiscMask)),
                        checked(orbOfGivenKeypoints()), checked(maskedCrossCheck())});
    addCheckedGrids(table);

    GridParams ranked = withLevels(8);
    ranked.scaleFactor = 1.2;
    ranked.response = oclfeat::RESPONSE_MIN_EIGEN;
    ranked.perCell = 4;
    ranked.minDistance = 4;
    ranked.maxFeatures = 500;
    ranked.levelQuotas = true;
    table.add("answers",
              {make::goodFeatures({500, 0.001, 5, 3, true}), describingGrid("gridDescribed", {}),
               describingGrid("gridRanked", ranked)});
}

} // namespace catalogue
