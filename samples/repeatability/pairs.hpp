// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "common/files.hpp"

namespace samples {

/// Two views of a plane, and the homography that takes (x, y, 1) in the first to the second.
struct ViewPair {
    std::string name;
    cv::Mat first;  ///< CV_8UC1
    cv::Mat second; ///< CV_8UC1
    cv::Matx33d homography;
};

/// The files named H1toNp in a folder and its direct subfolders, as the Oxford set lays them out.
std::vector<fs::path> findHomographies(const fs::path& folder);

/// Reads H1toNp, and img1 and imgN in any picture format from beside it.
ViewPair readPair(const fs::path& homographyFile);

} // namespace samples
