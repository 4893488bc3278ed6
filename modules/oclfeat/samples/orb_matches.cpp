// SPDX-License-Identifier: Apache-2.0
// Matches the ORB features of two pictures. Their descriptors never leave the device.
#include <opencv2/imgcodecs.hpp>
#include <opencv2/oclfeat.hpp>

#include <array>
#include <iostream>
#include <vector>

int main(int argc, char** argv)
try {
    if (argc != 3) {
        std::cerr << "usage: " << argv[0] << " PICTURE PICTURE\n";
        return 2;
    }
    std::array<cv::Mat, 2> pictures;
    for (int n = 0; n < 2; ++n) {
        pictures[n] = cv::imread(argv[n + 1], cv::IMREAD_GRAYSCALE);
        if (pictures[n].empty()) {
            std::cerr << "cannot read " << argv[n + 1] << '\n';
            return 1;
        }
    }

    //! [match]
    const cv::Ptr<cv::ORB> orb = cv::oclfeat::ORB::create(1000);
    std::array<std::vector<cv::KeyPoint>, 2> keypoints;
    std::array<cv::UMat, 2> descriptors;
    for (int n = 0; n < 2; ++n)
        orb->detectAndCompute(pictures[n], cv::noArray(), keypoints[n], descriptors[n]);

    const bool crossCheck = true;
    std::vector<cv::DMatch> matches;
    cv::oclfeat::BFMatcher::create(cv::NORM_HAMMING, crossCheck)
        ->match(descriptors[0], descriptors[1], matches);
    //! [match]

    std::cout << keypoints[0].size() << " and " << keypoints[1].size() << " keypoints, "
              << matches.size() << " matches\n";
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
