// SPDX-License-Identifier: Apache-2.0
// Blurs a picture and finds its corners, without bringing the picture back in between.
#include "../src/call/whole_file.hpp"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/oclfeat.hpp>

#include <csignal>
#include <filesystem>
#include <iostream>
#include <vector>

int main(int argc, char** argv)
try {
    if (argc != 3) {
        std::cerr << "usage: " << argv[0] << " PICTURE MARKED_COPY\n";
        return 2;
    }
    cv::Mat picture = cv::imread(argv[1]);
    if (picture.empty()) {
        std::cerr << "cannot read " << argv[1] << '\n';
        return 1;
    }
    const std::filesystem::path copy = argv[2];
    if (std::filesystem::exists(copy) && std::filesystem::equivalent(argv[1], copy)) {
        std::cerr << argv[2] << " is the input; name another file\n";
        return 1;
    }

    //! [find]
    cv::UMat grey;
    cv::cvtColor(picture, grey, cv::COLOR_BGR2GRAY);
    cv::oclfeat::GaussianBlur(grey, grey, cv::Size(3, 3), 0);
    std::vector<cv::Point2f> corners;
    cv::oclfeat::goodFeaturesToTrack(grey, corners, 500, 0.01, 10);
    //! [find]

    //! [where]
    std::cout << corners.size() << " corners, found on ";
    if (cv::oclfeat::lastBackend() == cv::oclfeat::BACKEND_OPENCL)
        std::cout << "OpenCL\n";
    else
        std::cout << "the CPU: " << cv::oclfeat::lastFallbackReason() << '\n';
    //! [where]

    for (const cv::Point2f& corner : corners)
        cv::circle(picture, corner, 4, cv::Scalar(0, 255, 0));
#ifdef SIGXFSZ
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN)); // Makes a limit on file sizes an error.
#endif
    // cv::imwrite would leave half a file on a full disk. Some codecs even encode through a file.
    const std::string format = copy.extension().string();
    std::vector<uchar> bytes;
    if (!cv::haveImageWriter(format) || !cv::imencode(format, picture, bytes) ||
        cv::imdecode(bytes, cv::IMREAD_COLOR).empty()) {
        std::cerr << "cannot encode " << argv[2] << "; end the name in .png\n";
        return 1;
    }
    cv::oclfeat::WholeFile(copy).write(std::string(bytes.begin(), bytes.end())).commit();
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
