// SPDX-License-Identifier: Apache-2.0
// Prints the length and a hash of every list and 8-bit result of the CPU paths, for pairs of
// binary PGM files, so that two processors can be compared.
#include <opencv2/oclfeat.hpp>

#include <fstream>
#include <iostream>
#include <string_view>

namespace {

namespace ours = cv::oclfeat;
using KeyPoints = std::vector<cv::KeyPoint>;
using Points = std::vector<cv::Point2f>;

// Not by imgcodecs, which would need a hundred more libraries on the other processor.
cv::Mat readPicture(const char* path)
{
    std::ifstream file(path, std::ios::binary);
    std::string kind;
    cv::Size size;
    int white = 0;
    (file >> kind >> size.width >> size.height >> white).ignore();
    CV_Assert(file && kind == "P5" && white == 255);
    cv::Mat picture(size, CV_8UC1);
    CV_Assert(file.read(picture.ptr<char>(), size.area()));
    return picture;
}

void print(const char* name, const cv::Mat& values)
{
    CV_Assert(!values.empty() && values.isContinuous());
    const std::string_view bytes(values.ptr<char>(), values.total() * values.elemSize());
    std::cout << name << ' ' << values.rows << ' ' << std::hash<std::string_view>()(bytes) << '\n';
}

/// For entries without padding.
template <typename Entry>
void print(const char* name, std::vector<Entry> list)
{
    print(name, cv::Mat(static_cast<int>(list.size()), sizeof(Entry), CV_8UC1, list.data()));
}

void printImages(const cv::Mat& picture)
{
    cv::Mat result;
    ours::GaussianBlur(picture, result, {7, 7}, 2);
    print("GaussianBlur", result);
    ours::pyrDown(picture, result);
    print("pyrDown", result);
    ours::equalizeHist(picture, result);
    print("equalizeHist", result);
    ours::createCLAHE(3)->apply(picture, result);
    print("CLAHE", result);
    for (const int block : {3, 7, 15}) {
        ours::cornerHarris(picture, result, block, 3, 0.04);
        print("cornerHarris", result);
        ours::cornerMinEigenVal(picture, result, block, 5);
        print("cornerMinEigenVal", result);
    }
}

void printPoints(const cv::Mat& first, const cv::Mat& second)
{
    KeyPoints keypoints;
    ours::FAST(first, keypoints, 10);
    print("FAST", keypoints);
    Points corners;
    for (const bool byHarris : {true, false}) {
        ours::goodFeaturesToTrack(first, corners, 500, 0.001, 5, cv::noArray(), 3, byHarris);
        print("goodFeaturesToTrack", corners);
    }
    ours::cornerSubPix(first, corners, {5, 5}, {-1, -1}, {cv::TermCriteria::COUNT, 20, 0});
    print("cornerSubPix", corners);
    for (const cv::Size window : {cv::Size(21, 21), {7, 15}, {31, 31}, {45, 45}}) {
        Points ends;
        std::vector<uchar> status;
        std::vector<float> errors;
        ours::calcOpticalFlowPyrLK(first, second, corners, ends, status, errors, window);
        print("flow", ends);
        print("status", status);
        print("errors", errors);
    }
}

void printFeatures(cv::Feature2D& detector, const cv::Mat& first, const cv::Mat& second)
{
    std::vector<cv::Mat> descriptors;
    for (const cv::Mat& picture : {first, second}) {
        KeyPoints keypoints;
        detector.detectAndCompute(picture, cv::noArray(), keypoints, descriptors.emplace_back());
        print("keypoints", keypoints);
        print("descriptors", descriptors.back());
    }
    std::vector<cv::DMatch> matches;
    ours::BFMatcher(cv::NORM_HAMMING, true).match(descriptors[0], descriptors[1], matches);
    print("matches", matches);
}

void printTracks(const cv::Mat& first, const cv::Mat& second)
{
    ours::FeatureTracker::Params refining;
    refining.equalization = ours::EQUALIZE_CLAHE;
    refining.subPixWindow = 5;
    for (const ours::FeatureTracker::Params& params : {ours::FeatureTracker::Params(), refining}) {
        const cv::Ptr<ours::FeatureTracker> tracker = ours::FeatureTracker::create(params);
        std::vector<ours::Track> tracks;
        for (int frame = 0; frame < 4; ++frame) {
            tracker->trackStereo(frame % 2 == 0 ? first : second, second, tracks);
            Points fields;
            for (const auto& [id, age, point, previous, right] : tracks)
                fields.insert(fields.end(),
                              {cv::Point(static_cast<int>(id), age), point, previous, right});
            print("tracks", fields);
        }
    }
}

} // namespace

int main(int argc, char** argv) // NOLINT(bugprone-exception-escape): a failure may just abort
{
    ours::GridDetector::Params levels;
    levels.levels = 8;
    levels.scaleFactor = 1.2;
    levels.response = ours::RESPONSE_MIN_EIGEN;
    levels.perCell = 4;
    levels.minDistance = 4;
    levels.maxFeatures = 500;
    levels.levelQuotas = true;
    for (int n = 1; n + 1 < argc; n += 2) {
        const cv::Mat first = readPicture(argv[n]);
        const cv::Mat second = readPicture(argv[n + 1]);
        printImages(first);
        printPoints(first, second);
        printFeatures(*ours::ORB::create(1000), first, second);
        printFeatures(*ours::GridDetector::create(), first, second);
        printFeatures(*ours::GridDetector::create(levels), first, second);
        printTracks(first, second);
    }
}
