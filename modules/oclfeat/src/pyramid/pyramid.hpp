// SPDX-License-Identifier: Apache-2.0
// The pyramid that detectors and trackers work on. It owns its levels, the first too, so it stays
// valid when the caller's image changes.
#pragma once

#include "pyramid/resize_device.hpp"

#include <optional>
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

    int type;
    bool halves;
    /// For resized CV_8U levels: all but 0 counts as 255, and a blend of less than that becomes 0.
    bool isMask = false;
    std::vector<Level> levels;
};

class HostPyramid {
public:
    /// Reuses the memory of the last image, if that had the same layout.
    void build(const Layout& layout, const Mat& image);

    /// The same in two steps: the caller writes the image into level 0, and the rest follow.
    Mat& firstLevel(const Layout& layout);
    void buildFromFirst(const Layout& layout);

    const std::vector<Mat>& levels() const { return levels_; }

private:
    std::vector<Mat> levels_;
};

/// All levels in one buffer. Level 0 starts it and has packed rows, so that a Mat can be uploaded
/// straight into it.
class DevicePyramid {
public:
    /// The layout has a level.
    explicit DevicePyramid(const Layout& layout);

    /// Makes the levels after the first. Unless `image` is level 0 already, the caller's next
    /// kernel copies it there through opencl/pyramid/first_level.cl, which saves a launch.
    void build(device::Batch& batch, const device::View& image) const;

    /// How many groups of this size that kernel should set aside for the copy.
    int copyingGroups(const device::View& image, int groupSize) const;

    const std::vector<device::View>& levels() const { return levels_; }
    const device::Buffer& buffer() const { return levels_.front().buffer; }

private:
    std::vector<device::View> levels_;
    std::optional<DeviceResizer> resizer_; ///< None if the levels halve.
};

} // namespace cv::oclfeat::pyramid
