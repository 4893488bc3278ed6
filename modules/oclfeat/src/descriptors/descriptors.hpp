// SPDX-License-Identifier: Apache-2.0
// ORB's angles and descriptors of keypoints on a pyramid of CV_8U levels, for ORB and GridDetector.
#pragma once

#include "frames/frames.hpp"
#include "lists/corners_device.hpp"
#include "shared/descriptor.h"

#include <optional>

namespace cv::oclfeat::descriptors {

constexpr int DESCRIPTOR_BYTES = sizeof(shared::Descriptor);

extern const shared::PixelPair PATTERN[shared::DESCRIPTOR_BITS];

enum class Angles { FIND, GIVEN };

/// Whether the keypoint has a level and lies in the image. Any other gets an angle of -1 and a
/// descriptor of zeros. Whoever gives the angles has already chosen the keypoints.
inline bool isDescribable(const KeyPoint& keypoint, const pyramid::Layout& layout, Angles angles)
{
    const Size2f image = layout.levels.front().size;
    const auto [x, y] = std::pair(keypoint.pt.x, keypoint.pt.y);
    return angles == Angles::GIVEN ||
           (keypoint.octave < static_cast<int>(layout.levels.size()) && x >= -0.5F && y >= -0.5F &&
            x < image.width && y < image.height);
}

/// Refuses a keypoint whose octave is not one of so many levels.
void checkOctaves(const char* function, const std::vector<KeyPoint>& keypoints, int levels);

/// A position in the image times this, rounded, is a pixel of the level.
inline float shrinkOf(const pyramid::Layout::Level& level)
{
    return 1 / static_cast<float>(level.scale);
}

/// The caller's array for a row a keypoint, or noArray().
class DescriptorOutput {
public:
    /// Refuses a destination that can take no descriptors.
    DescriptorOutput(const char* function, OutputArray destination);

    /// Refuses a number of rows that it cannot take.
    void checkCount(int count) const;

    /// Without rows it is released, as in OpenCV.
    void deliver(const Mat& rows) const;

    const _OutputArray dst;

private:
    const char* function_;
};

/// Gives the descriptors if the output needs them.
Mat describeOnCpu(const pyramid::Layout& layout, const std::vector<Mat>& levels, Angles angles,
                  const DescriptorOutput& output, std::vector<KeyPoint>& keypoints);

/// The last stage of a batch, with its working space.
class DeviceDescriber {
public:
    /// The layout outlives this.
    explicit DeviceDescriber(const pyramid::Layout& layout);

    /// For a list of up to `most` corners, each with a keypointKey. The first `guess` results
    /// arrive with the batch's next wait, as does the header that this returns.
    const shared::ListHeader* enqueue(device::Batch& batch, const frames::Frame& frame,
                                      const lists::CornerList& corners, int most, int guess,
                                      const DescriptorOutput& output, Angles angles = Angles::FIND);

    /// The rest of a batch for keypoints that the caller has.
    void describeGiven(device::Batch& batch, const frames::Frame& frame, Angles angles,
                       const DescriptorOutput& output, std::vector<KeyPoint>& keypoints);

    /// After the wait: ends the batch, and gives the caller the results. A keypoint's size is
    /// `diameter` pixels of its level.
    void deliver(device::Batch& batch, const DescriptorOutput& output, int diameter,
                 std::vector<KeyPoint>& keypoints);

private:
    const shared::Oriented* finish(device::Batch& batch, const DescriptorOutput& output);

    const pyramid::Layout& layout_;
    device::Buffer tables_;
    device::List<shared::Oriented> keypoints_;
    std::optional<device::Download<shared::Oriented>> keypointDownload_;
    // Each is made when an output first needs it.
    device::List<shared::Descriptor> rows_;
    std::optional<device::Download<shared::Descriptor>> rowDownload_;
};

} // namespace cv::oclfeat::descriptors
