// SPDX-License-Identifier: Apache-2.0
// The sizes of the levels that detectors and trackers work on, and their places in device memory.
#pragma once

#include "device/view.hpp"

#include <vector>

namespace cv::oclfeat::pyramid {

/// The levels of a grey image. With a factor of 2, each level is pyrDown of the one before;
/// otherwise it is the one before, resized with INTER_LINEAR_EXACT.
struct Layout {
    struct Level {
        bool operator==(const Level& other) const
        {
            return size == other.size && scale == other.scale;
        }

        Size size;
        double scale; ///< Image pixels per level pixel, along each axis.
    };

    /// Lays out up to `count` levels, and stops before one with a side shorter than `leastSide`.
    /// That must be at least 2 unless the levels halve.
    Layout(Size size, int pixelType, int count, double scaleFactor, int leastSide);

    /// Lays out resized levels of the given sizes, which must not grow or have a side under 2.
    Layout(int pixelType, std::vector<Level> resized)
        : type(pixelType), halves(false), levels(std::move(resized))
    {
    }

    /// Each level's pixels are numbered in raster order from a multiple of 2 to this power, so an
    /// index's top bits tell the level. MAX_LEVELS and MAX_DETECTOR_PIXELS keep indices in 32 bits.
    static constexpr unsigned INDEX_BLOCK_BITS = 25;

    /// Returns the index of each level's first pixel, followed by one end value.
    std::vector<unsigned> firstIndices() const;

    /// Returns the levels' places in one buffer, which the caller must set in each view. Level 0
    /// comes first and has packed rows, so that a Mat can be uploaded straight into it.
    std::vector<View> views() const;

    int type;
    bool halves;
    /// For resized CV_8U levels: non-zero pixels count as 255, and any blend below 255 becomes 0.
    bool isMask = false;
    std::vector<Level> levels;
};

} // namespace cv::oclfeat::pyramid
