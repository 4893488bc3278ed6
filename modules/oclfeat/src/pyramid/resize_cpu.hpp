// SPDX-License-Identifier: Apache-2.0
// A chain of bit-exact cv::resize calls with INTER_LINEAR_EXACT, to shrink CV_8UC1 or CV_16UC1.
#pragma once

#include <opencv2/core.hpp>

#include <vector>

namespace cv::oclfeat::pyramid {

/// A pixel along one axis: the first of the two source pixels that it blends, and the weight of the
/// second in 256ths. With a weight of 0, the second may not exist.
struct ResizeTap {
    int first;
    int weight;
};

/// Some neighbouring pixels of a row, in blocks that each blend from 16 bytes of the source's row.
struct ResizeRun {
    static constexpr int PIXELS = 32;
    static constexpr int BLOCK = 8;

    uchar picks[2 * PIXELS]; ///< Each pixel's two sources, counted from its block's start.
    uchar weights[2 * PIXELS];
    int starts[PIXELS / BLOCK];
    int x;
};

/// How to make one level of bytes from the one before.
struct ResizePlan {
    std::vector<ResizeRun> runs;
    std::vector<ResizeTap> rows;
};

/// It keeps its plans for as long as the sizes stay the same.
class HostResizer {
public:
    /// Copies `image` to the first level, unless that is the image, and fills each of the others
    /// from the one before. For `isMask`, see Layout; a mask must already hold only 0 and 255.
    void run(const Mat& image, std::vector<Mat>& levels, bool isMask);

private:
    void plan(const std::vector<Mat>& levels);

    std::vector<Size> sizes_;
    /// For the levels from the second on. They end before one that is too narrow or shrinks too
    /// much for a ResizeRun.
    std::vector<ResizePlan> plans_;
};

} // namespace cv::oclfeat::pyramid
