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

/// Whether the keypoint has a valid level and lies in the image. Any other gets an angle of -1 and
/// a descriptor of zeros. With Angles::GIVEN the caller has already filtered the keypoints.
inline bool isDescribable(const KeyPoint& keypoint, const pyramid::Layout& layout, Angles angles)
{
    const Size2f image = layout.levels.front().size;
    const auto [x, y] = std::pair(keypoint.pt.x, keypoint.pt.y);
    return angles == Angles::GIVEN ||
           (keypoint.octave < static_cast<int>(layout.levels.size()) && x >= -0.5F && y >= -0.5F &&
            x < image.width && y < image.height);
}

/// Throws unless every keypoint's octave is in [0, levels).
void checkOctaves(const char* function, const std::vector<KeyPoint>& keypoints, int levels);

/// Returns the factor that takes an image position, after rounding, to a pixel of the level.
inline float shrinkOf(const pyramid::Layout::Level& level)
{
    return 1 / static_cast<float>(level.scale);
}

/// The caller's array for descriptors, one row per keypoint. It may be noArray().
class DescriptorOutput {
public:
    /// Throws if the destination cannot hold descriptors.
    DescriptorOutput(const char* function, OutputArray destination);

    /// Throws if the destination cannot hold `count` rows.
    void checkCount(int count) const;

    /// Copies the rows to the destination. If there are none it is released, as in OpenCV.
    void deliver(const Mat& rows) const;

    const _OutputArray dst;

private:
    const char* function_;
};

/// Sets the angles, if they are to be found, and returns the descriptors if `output` needs them.
Mat describeOnCpu(const pyramid::Layout& layout, const std::vector<Mat>& levels, Angles angles,
                  const DescriptorOutput& output, std::vector<KeyPoint>& keypoints);

/// The keypoints that a thread should take at a time.
constexpr int PART_LENGTH = 8;

/// The same for a part of the keypoints, on this thread. `rows` may be null.
void describePart(const pyramid::Layout& layout, const std::vector<Mat>& levels, Angles angles,
                  Range part, KeyPoint* keypoints, shared::Descriptor* rows);

/// Description as a stage on the device, with its working space. It is a batch's last stage.
class DeviceDescriber {
public:
    /// The layout must outlive this object.
    explicit DeviceDescriber(const pyramid::Layout& layout);

    /// Queues the description of up to `most` corners; see describe.cl for their keys. The returned
    /// header and the first `guess` results arrive with the batch's next wait.
    const shared::ListHeader* enqueue(Batch& batch, const frames::Frame& frame,
                                      const lists::CornerList& corners, int most, int guess,
                                      const DescriptorOutput& output, Angles angles = Angles::FIND);

    /// Like enqueue, for keypoints that the caller supplies.
    void enqueueGiven(Batch& batch, const frames::Frame& frame, Angles angles,
                      const DescriptorOutput& output, const std::vector<KeyPoint>& keypoints);

    /// Outputs the descriptors and ends the batch; call it after the wait. Returns the keypoints.
    const shared::Oriented* finish(Batch& batch, const DescriptorOutput& output);

    /// Like finish, and outputs the keypoints too. A keypoint's size is `diameter` pixels of its
    /// level.
    void deliver(Batch& batch, const DescriptorOutput& output, int diameter,
                 std::vector<KeyPoint>& keypoints);

private:
    const pyramid::Layout& layout_;
    Buffer tables_;
    device::List<shared::Oriented> keypoints_;
    std::optional<device::Download<shared::Oriented>> keypointDownload_;
    // Each is made when an output first needs it.
    device::List<shared::Descriptor> rows_;
    std::optional<device::Download<shared::Descriptor>> rowDownload_;
};

} // namespace cv::oclfeat::descriptors
