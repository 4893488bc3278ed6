// SPDX-License-Identifier: Apache-2.0
#include "jobs.hpp"

#include "describing.hpp"
#include "tracking.hpp"
#include "variants.hpp"

namespace opencv_test {
namespace {

Mat numbersOf(const std::vector<KeyPoint>& keypoints)
{
    Mat_<double> numbers(1, 1, static_cast<double>(keypoints.size()));
    for (const KeyPoint& k : keypoints)
        for (const float field : {k.pt.x, k.pt.y, k.response, k.size})
            numbers.push_back(static_cast<double>(field));
    return {numbers};
}

template <typename Coordinate>
Mat numbersOf(const std::vector<Point_<Coordinate>>& points)
{
    std::vector<KeyPoint> keypoints;
    KeyPoint::convert(std::vector<Point2f>(points.begin(), points.end()), keypoints);
    return numbersOf(keypoints);
}

Job imageJob(RNG& rng, const Variant& variant, Size size)
{
    Call call = variant.draw(rng, size, Anchors::Centred);
    while (call.readsParent)
        call = variant.draw(rng, size, Anchors::Centred);
    const Mat source = noise(rng, size, variant.srcType);
    const Mat dy = noise(rng, size, variant.srcType);
    return {variant.name + ", " + call.description, source, call.define(source, dy),
            [call, dy](InputArray src, Memory to) {
                Placed dst(Mat(), to);
                call.run(src, dy, dst.array());
                return dst;
            }};
}

Job pyramidJob(const Mat& image)
{
    static constexpr int maxLevel = 3;
    Mat smallest = image;
    for (int level = 1; level <= maxLevel; ++level)
        reference::pyrDown(smallest, {}, BORDER_DEFAULT, oclfeat::PYR_OPENCV)
            .value.convertTo(smallest, CV_8U);
    return {"buildPyramid", image, {Mat_<double>(smallest), 0}, [](InputArray src, Memory to) {
                if (to == Memory::Host) {
                    std::vector<Mat> levels;
                    oclfeat::buildPyramid(src, levels, maxLevel);
                    return Placed(levels.back(), Memory::Host);
                }
                std::vector<UMat> levels;
                oclfeat::buildPyramid(src, levels, maxLevel);
                return Placed(downloaded(levels.back()), Memory::Host);
            }};
}

Job listJob(const std::string& name, const Mat& image, const Mat& expected,
            const std::function<Mat(InputArray)>& detect)
{
    return {name, image, {expected, 0}, [detect](InputArray src, Memory) {
                return Placed(detect(src), Memory::Host);
            }};
}

Job suppressionJob(const Mat& scores, bool listed)
{
    const std::vector<Point> candidates = reference::positivePixels(scores);
    return listJob(listed ? "fastNMS of a list" : "fastNMS", scores,
                   numbersOf(reference::suppress(scores, candidates, oclfeat::TIES_DROP)),
                   [=](InputArray src) {
                       std::vector<Point> corners;
                       oclfeat::fastNMS(src, corners,
                                        listed ? _InputArray(candidates) : _InputArray());
                       return numbersOf(corners);
                   });
}

Job featuresJob(const Mat& image, const FeatureParams& p, const Mat& mask)
{
    return listJob("goodFeaturesToTrack: " + describe(p), image,
                   numbersOf(definedFeatures(image, p, mask)),
                   [=](InputArray src) { return numbersOf(featuresOf(src, p, mask)); });
}

Job gridJob(const Mat& image, const GridParams& p, const std::vector<Point2f>& tracked,
            const Mat& mask)
{
    return listJob("GridDetector: " + describe(p), image,
                   numbersOf(definedGrid(image, p, tracked, mask)),
                   [=](InputArray src) { return numbersOf(gridOf(src, p, tracked, mask)); });
}

//! The CPU's answer is the right one; it has tests of its own.
Job pointsJob(const std::string& name, const Mat& image,
              const std::function<Points(InputArray)>& find)
{
    return listJob(name, image, numbersOf(find(image)),
                   [find](InputArray src) { return numbersOf(find(src)); });
}

Points cornersAndCentre(Size size)
{
    const Point2f last(size - Size(1, 1));
    return {{0, 0}, last, last / 2, {last.x, 0.5F}, {-9, last.y + 9}};
}

//! The points find their way back from a wrong guess.
Job flowJob(const Mat& image)
{
    return pointsJob("calcOpticalFlowPyrLK", image, [](InputArray src) {
        const FlowParams p{{10, 5}, 3, {TermCriteria::COUNT, 3, 0}, oclfeat::FLOW_USE_INITIAL};
        const Points starts = cornersAndCentre(src.size());
        Points guesses = starts;
        for (Point2f& guess : guesses)
            guess += Point2f(0.7F, 0.4F);
        const auto withoutParent = [&](auto header) {
            header.flags &= ~Mat::SUBMATRIX_FLAG;
            return flowOf(header, header, starts, p, guesses).ends;
        };
        return src.isUMat() ? withoutParent(src.getUMat()) : withoutParent(src.getMat());
    });
}

Job subPixelJob(const Mat& image)
{
    return pointsJob("cornerSubPix", image, [](InputArray src) {
        Points points = cornersAndCentre(src.size());
        oclfeat::cornerSubPix(src, points, {1, 1}, {-1, -1}, {TermCriteria::COUNT, 3, 0});
        return points;
    });
}

//! Here too the CPU's answer is the right one.
Job describingJob(const std::string& name, const Mat& image,
                  const std::function<Features(InputArray, Memory)>& find)
{
    const auto numbers = [find](InputArray src, Memory to) {
        const Features found = find(src, to);
        Mat_<double> all = numbersOf(found.keypoints);
        for (const KeyPoint& keypoint : found.keypoints)
            all.push_back(static_cast<double>(keypoint.angle));
        for (size_t i = 0; i < found.descriptors.total(); ++i)
            all.push_back(static_cast<double>(found.descriptors.data[i]));
        return all;
    };
    return {name, image, {numbers(image, Memory::Host), 0}, [numbers](InputArray src, Memory to) {
                return Placed(numbers(src, to), Memory::Host);
            }};
}

Job orbJob(const Mat& image, const Mat& mask)
{
    return describingJob("ORB", image, [mask](InputArray src, Memory to) {
        return featuresOf(*oclfeat::ORB::create(4, 1.2F, 3, 0, 0, 2, ORB::HARRIS_SCORE, 31, 5), src,
                          mask, to);
    });
}

Job givenKeypointsJob(const Mat& image)
{
    return describingJob("ORB::compute", image, [](InputArray src, Memory to) {
        const Point2f last(src.size() - Size(1, 1));
        return describedBy(*oclfeat::ORB::create(4, 1.2F, 2, 0), src,
                           {{last, 31, 45, 0, 1}, {last / 2, 31, 200}}, to);
    });
}

Job describingGridJob(const Mat& image)
{
    return describingJob("GridDetector::detectAndCompute", image, [](InputArray src, Memory to) {
        GridParams p;
        p.threshold = 5;
        p.levels = 2;
        p.perCell = 3;
        p.cellSize = {16, 16};
        p.maxFeatures = 3;
        p.levelQuotas = true;
        return featuresOf(*oclfeat::GridDetector::create(p), src, noArray(), to);
    });
}

Job matchingJob(RNG& rng, int queries)
{
    const Mat query = noise(rng, {32, queries}, CV_8UC1);
    const Mat train = noise(rng, {32, 41}, CV_8UC1);
    const Mat mask = noise(rng, {train.rows, queries}, CV_8UC1) > 60;
    const auto numbers = [](const MatchLists& lists) {
        Mat_<double> all;
        for (const std::vector<DMatch>& list : lists)
            all.push_back(list.empty() ? -1 : list[0].trainIdx * 1000.0 + list[0].distance);
        return all;
    };
    return listJob("BFMatcher", query,
                   numbers(reference::nearest(query, {train}, {mask}, NORM_HAMMING, 1, true)),
                   [=](InputArray src) {
                       MatchLists lists;
                       oclfeat::BFMatcher(NORM_HAMMING, true).knnMatch(src, train, lists, 1, mask);
                       return numbers(lists);
                   });
}

Job equalizingJob(const std::string& name, const Mat& image,
                  const std::function<void(InputArray, OutputArray)>& equalize)
{
    Mat expected;
    equalize(image, expected);
    return {name, image, {Mat_<double>(expected), 0}, [equalize](InputArray src, Memory to) {
                Placed dst(Mat(), to);
                equalize(src, dst.array());
                return dst;
            }};
}

} // namespace

AssertionResult Job::isRight(InputArray src, Memory to) const
{
    return meets(answer, start(src, to).pixels()) << " (" << name << ")";
}

AssertionResult Job::isRightOnDevice() const
{
    const AssertionResult right = isRight(uploaded(source));
    return right ? ranOnDevice() << " (" << name << ")" : right;
}

std::array<Job, listJobCount> listJobs(RNG& rng, Size size)
{
    const Mat image = scene(rng, size);
    const Mat mask = discMask(rng, size);
    // For the functions that refuse a smaller image, or have no work in it.
    const Mat roomy = size.width < 7 || size.height < 7 ? scene(rng, size + Size(6, 6)) : image;
    GridParams halving;
    halving.levels = 2;
    halving.cellSize = {16, 16};
    GridParams resizing = halving;
    resizing.scaleFactor = 1.2;
    resizing.gridPerLevel = true;
    resizing.fallbackThreshold = 7;
    resizing.perCell = 2;
    resizing.response = oclfeat::RESPONSE_MIN_EIGEN;
    resizing.trackRadius = 4;
    GridParams spacing;
    spacing.cellSize = {60, 60};
    spacing.perCell = 9;
    spacing.threshold = 5;
    spacing.minDistance = 4;
    return {pyramidJob(image),
            suppressionJob(noise(rng, size, CV_8UC1), false),
            suppressionJob(noise(rng, size, CV_8UC1), true),
            listJob("FAST", image, numbersOf(reference::fast(image, 5, true, 9)),
                    [](InputArray src) { return numbersOf(fastOf(src, 5)); }),
            featuresJob(image, {20, 0.01, 4}, mask),
            gridJob(image, halving, {}, Mat()),
            gridJob(image, resizing, randomTracks(rng, size, 4), mask),
            gridJob(image, spacing, randomTracks(rng, size, 4), Mat()),
            orbJob(roomy, discMask(rng, roomy.size())),
            givenKeypointsJob(image),
            describingGridJob(roomy),
            matchingJob(rng, size.height),
            flowJob(image),
            subPixelJob(roomy)};
}

std::array<Job, 2> equalizingJobs(RNG& rng, Size size)
{
    const Mat image = scene(rng, size);
    return {equalizingJob("equalizeHist", image, oclfeat::equalizeHist),
            equalizingJob("CLAHE", image, [](InputArray src, OutputArray dst) {
                oclfeat::createCLAHE(3, {2, 1})->apply(src, dst);
            })};
}

std::vector<Job> allJobs(RNG& rng, Size size)
{
    const auto lists = listJobs(rng, size);
    std::vector<Job> jobs(lists.begin(), lists.end());
    for (const Job& job : equalizingJobs(rng, size))
        jobs.push_back(job);
    for (const Variant& variant : coreVariants())
        jobs.push_back(imageJob(rng, variant, size));
    return jobs;
}

} // namespace opencv_test
