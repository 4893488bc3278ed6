// SPDX-License-Identifier: Apache-2.0
// ORB's angle and descriptor, one pixel at a time, and matching by all pairs.
#include "reference.hpp"

#include <opencv2/imgproc.hpp>

#include <cmath>
#include <map>

namespace catalogue::reference {
namespace {

using cv::DMatch;
using cv::Mat;
using cv::Point;
using Pair = std::pair<Point, Point>;

int pixelAt(const Mat& level, Point pixel)
{
    return level.at<uchar>(cv::borderInterpolate(pixel.y, level.rows, cv::BORDER_REFLECT_101),
                           cv::borderInterpolate(pixel.x, level.cols, cv::BORDER_REFLECT_101));
}

float weightAt(int offset)
{
    static const Mat weights = cv::getGaussianKernel(7, 2, CV_32F);
    return std::abs(offset) > 3 ? 0 : weights.at<float>(offset + 3);
}

//! A product that no compiler fuses into a sum.
float product(float a, float b)
{
    const volatile float rounded = a * b;
    return rounded;
}

//! OpenCV's descriptors of upright keypoints with one dot at each offset, on a plain ground.
class DotSweep {
public:
    static constexpr int SIDE = 37;

    explicit DotSweep(bool isDotBright) : sign(isDotBright ? 1 : -1)
    {
        constexpr int apart = 48;
        Mat image(SIDE * apart, SIDE * apart, CV_8UC1, cv::Scalar(isDotBright ? 0 : 255));
        std::vector<cv::KeyPoint> keypoints;
        for (int n = 0; n < SIDE * SIDE; ++n) {
            const Point centre = Point(n % SIDE, n / SIDE) * apart + Point(apart, apart) / 2;
            image.at<uchar>(centre + dot(n)) = isDotBright ? 255 : 0;
            keypoints.emplace_back(centre, 31.F, 0.F);
        }
        cv::ORB::create(1, 2, 1, 0)->compute(image, keypoints, descriptors);
    }

    static Point dot(int n) { return {n % SIDE - SIDE / 2, n / SIDE - SIDE / 2}; }

    bool isSet(int n, int bit) const
    {
        return (descriptors.at<uchar>(n, bit / 8) >> bit % 8 & 1) != 0;
    }

    Point firstDotThatSets(int bit) const
    {
        int n = 0;
        while (!isSet(n, bit))
            ++n;
        return dot(n);
    }

    bool isExplained(int bit, const Pair& pair) const
    {
        const auto spread = [&](Point offset) {
            return sign * cvRound(255 * weightAt(offset.x) * weightAt(offset.y));
        };
        for (int n = 0; n < SIDE * SIDE; ++n)
            if (isSet(n, bit) != (spread(pair.first - dot(n)) < spread(pair.second - dot(n))))
                return false;
        return true;
    }

private:
    int sign;
    Mat descriptors;
};

std::vector<Pair> recoverPattern()
{
    const DotSweep bright(true);
    const DotSweep dark(false);
    std::vector<Pair> pattern;
    for (int bit = 0; bit < 256; ++bit) {
        // The first dot that sets a bit is the blur's top row away from the pixel that it reaches.
        const Point nearFirst = dark.firstDotThatSets(bit) + Point(0, 3);
        const Point nearSecond = bright.firstDotThatSets(bit) + Point(0, 3);
        for (int n = 0; n < 49 * 49; ++n) {
            const Pair pair(nearFirst + Point(n % 7 - 3, -(n / 7 % 7)),
                            nearSecond + Point(n / 49 % 7 - 3, -(n / 343)));
            if (bright.isExplained(bit, pair) && dark.isExplained(bit, pair))
                pattern.push_back(pair);
        }
        CV_Assert(static_cast<int>(pattern.size()) == bit + 1);
    }
    return pattern;
}

} // namespace

const std::vector<Pair>& orbPattern()
{
    static const std::vector<Pair> pattern = recoverPattern();
    return pattern;
}

int orbBlur(const Mat& level, Point pixel, bool isFused)
{
    const auto add = [&](float sum, float value, int offset) {
        if (!isFused)
            return sum + product(value, weightAt(offset));
        // mingw-w64's fma rounds wrongly, and 64 bits hold these sums exactly.
        if constexpr (std::numeric_limits<long double>::digits == 64)
            return static_cast<float>(static_cast<long double>(value) * weightAt(offset) + sum);
        else
            return std::fma(value, weightAt(offset), sum);
    };
    const auto across = [&](int dy) {
        float sum = 0;
        for (int dx = -3; dx <= 3; ++dx)
            sum = add(sum, static_cast<float>(pixelAt(level, pixel + Point(dx, dy))), dx);
        return sum;
    };
    float sum = add(0, across(0), 0);
    for (int dy = 1; dy <= 3; ++dy)
        sum = add(sum, across(-dy) + across(dy), dy);
    return cvRound(sum);
}

Mat orbDescriptor(const Mat& level, Point pixel, float angle, bool isFused)
{
    const double radians = product(angle, static_cast<float>(CV_PI / 180));
    const auto cosine = static_cast<float>(std::cos(radians));
    const auto sine = static_cast<float>(std::sin(radians));
    const auto sample = [&](cv::Point2f offset) {
        const Point at =
            pixel + Point(cvRound(product(offset.x, cosine) - product(offset.y, sine)),
                          cvRound(product(offset.x, sine) + product(offset.y, cosine)));
        return cv::Rect({}, level.size()).contains(at) ? orbBlur(level, at, isFused)
                                                       : pixelAt(level, at);
    };
    Mat descriptor = Mat::zeros(1, 32, CV_8UC1);
    for (int bit = 0; bit < 256; ++bit)
        if (sample(orbPattern()[bit].first) < sample(orbPattern()[bit].second))
            descriptor.at<uchar>(bit / 8) |= 1 << bit % 8;
    return descriptor;
}

float orbAngle(const Mat& level, Point pixel)
{
    const int halfWidths[] = {15, 15, 15, 15, 14, 14, 14, 13, 13, 12, 11, 10, 9, 8, 6, 3};
    Point moments;
    for (int y = -15; y <= 15; ++y)
        for (int x = -halfWidths[std::abs(y)]; x <= halfWidths[std::abs(y)]; ++x)
            moments += Point(x, y) * pixelAt(level, pixel + Point(x, y));
    return cv::fastAtan2(static_cast<float>(moments.y), static_cast<float>(moments.x));
}

std::vector<int> orbShares(int total, int levels, float scaleFactor)
{
    const auto ratio = static_cast<float>(1.0 / scaleFactor);
    float share = static_cast<float>(total) * (1 - ratio) /
                  (1 - static_cast<float>(std::pow(double{ratio}, levels)));
    std::vector<int> shares;
    for (; static_cast<int>(shares.size()) < levels - 1; share *= ratio) {
        shares.push_back(cvRound(share));
        total = std::max(total - shares.back(), 0);
    }
    shares.push_back(total);
    return shares;
}

std::vector<std::vector<DMatch>> nearest(const Mat& query, const std::vector<Mat>& sets,
                                         const std::vector<Mat>& masks, int norm, int k,
                                         bool crossCheck)
{
    std::vector<DMatch> pairs;
    for (int set = 0; set < static_cast<int>(sets.size()); ++set) {
        if (sets[set].empty())
            continue;
        Mat distances;
        const bool countsBits = norm == cv::NORM_HAMMING || norm == cv::NORM_HAMMING2;
        cv::batchDistance(query, sets[set], distances, countsBits ? CV_32S : CV_32F, cv::noArray(),
                          norm);
        distances.convertTo(distances, CV_32F);
        for (int row = 0; row < sets[set].rows; ++row)
            for (int own = 0; own < query.rows; ++own)
                if (masks.empty() || masks[set].empty() || masks[set].at<uchar>(own, row) != 0)
                    pairs.emplace_back(own, row, set, distances.at<float>(own, row));
    }
    std::stable_sort(pairs.begin(), pairs.end());

    std::vector<std::vector<DMatch>> lists(query.rows);
    std::map<std::pair<int, int>, int> nearestQuery;
    for (const DMatch& pair : pairs) {
        if (crossCheck)
            nearestQuery.emplace(std::pair(pair.imgIdx, pair.trainIdx), pair.queryIdx);
        if (static_cast<int>(lists[pair.queryIdx].size()) < k)
            lists[pair.queryIdx].push_back(pair);
    }
    for (std::vector<DMatch>& list : lists)
        if (crossCheck && !list.empty() &&
            nearestQuery[{list[0].imgIdx, list[0].trainIdx}] != list[0].queryIdx)
            list.clear();
    return lists;
}

} // namespace catalogue::reference
