// SPDX-License-Identifier: Apache-2.0
// Pictures for cross-built programs, where imgcodecs would need a hundred more libraries.
#pragma once

#include <opencv2/core.hpp>

#include <fstream>
#include <string>

namespace catalogue {

//! Reads a binary PGM file of bytes.
inline cv::Mat readPgm(const std::string& path)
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

} // namespace catalogue
