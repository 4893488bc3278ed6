// SPDX-License-Identifier: Apache-2.0
// A user's C++11 program. It succeeds if oclfeat gives right answers on the path that its one
// argument names, "opencl" or "cpu".
#include <opencv2/oclfeat.hpp>

#include <iostream>
#include <string>
#include <vector>

int main(int argc, char** argv)
{
    const bool wantOpenCL = argc == 2 && std::string(argv[1]) == "opencl";
    const auto wanted = wantOpenCL ? cv::oclfeat::BACKEND_OPENCL : cv::oclfeat::BACKEND_CPU;

    cv::Mat square = cv::Mat::zeros(64, 64, CV_8UC1);
    square(cv::Rect(16, 16, 32, 32)).setTo(255);
    cv::UMat image;
    square.copyTo(image);

    cv::UMat half;
    cv::Mat expected;
    cv::oclfeat::pyrDown(image, half);
    cv::pyrDown(square, expected);
    CV_Assert(cv::oclfeat::lastBackend() == wanted);
    CV_Assert(cv::norm(half, expected, cv::NORM_INF) == 0);

    const cv::Ptr<cv::Feature2D> detector = cv::oclfeat::GridDetector::create();
    CV_Assert(detector.dynamicCast<cv::oclfeat::GridDetector>());
    std::vector<cv::KeyPoint> corners;
    detector->detect(image, corners);
    CV_Assert(cv::oclfeat::lastBackend() == wanted);
    CV_Assert(corners.size() == 4);

    std::cout << "oclfeat works on " << (wantOpenCL ? "OpenCL" : "the CPU") << '\n';
}
