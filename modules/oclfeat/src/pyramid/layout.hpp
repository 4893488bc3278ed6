// SPDX-License-Identifier: Apache-2.0
// The sizes of the levels that detectors and trackers work on, and their places in device memory.
#pragma once

#include "device/view.hpp"

#include <vector>

namespace cv::oclfeat::pyramid {

/// The levels of a grey image. With a factor of 2 each is pyrDown of the last, and otherwise the
/// last resized with INTER_LINEAR_EXACT.
struct Layout {
    struct Level {
        bool operator==(const Level& other) const
        {
            return size == other.size && scale == other.scale;
        }

        Size size;
        double scale; ///< Pixels of the image in one of the level's.
    };

    /// Up to `count` levels: those with no side shorter than `leastSide`, which is at least 2
    /// unless they halve.
    Layout(Size size, int pixelType, int count, double scaleFactor, int leastSide);

    /// Resized levels of these sizes, which do not grow and have no side under 2.
    Layout(int pixelType, std::vector<Level> resized)
        : type(pixelType), halves(false), levels(std::move(resized))
    {
    }

    /// Each level's pixels are numbered in raster order from a multiple of 2 to this power, so the
    /// top bits of an index tell the level. With MAX_LEVELS and MAX_DETECTOR_PIXELS all fit 32
    /// bits.
    static constexpr unsigned INDEX_BLOCK_BITS = 25;

    /// The first index of each level, and of one more.
    std::vector<unsigned> firstIndices() const;

    /// Where the levels lie in one buffer, which is left for the caller to set. Level 0 starts it
    /// and has packed rows, so that a Mat can be uploaded straight into it.
    std::vector<device::View> views() const;

    int type;
    bool halves;
    /// For resized CV_8U levels: all but 0 counts as 255, and a blend of less than that becomes 0.
    bool isMask = false;
    std::vector<Level> levels;
};

} // namespace cv::oclfeat::pyramid
