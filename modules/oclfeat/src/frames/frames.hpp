// SPDX-License-Identifier: Apache-2.0
// From the callers' images to the pyramids that detectors and trackers work on: uploaded, made
// grey, equalised and reduced.
#pragma once

#include "device/rig.hpp"
#include "histogram/histogram.hpp"
#include "pyramid/layout.hpp"
#include "pyramid/resize_cpu.hpp"
#include "pyramid/resize_device.hpp"

#include <optional>

namespace cv::oclfeat::frames {

/// How one camera's images are processed. The layout must have at least one level.
struct Spec {
    pyramid::Layout levels;
    std::optional<histogram::Spec> equalization{};
};

/// One camera's levels on the CPU.
class HostFrame {
public:
    /// `image` is grey, BGR or BGRA. The last image's memory is reused if it has the same layout.
    void load(const Spec& spec, const Mat& image);

    const std::vector<Mat>& levels() const { return levels_; }

    /// For resized levels that are needed only while `image` lives: level 0 may be that image.
    /// They are returned, and are not those of levels().
    std::vector<Mat> borrow(const pyramid::Layout& layout, const Mat& image);

private:
    std::vector<Mat> levels_;
    pyramid::HostResizer resizer_;
};

/// One camera's image, which is grey, BGR or BGRA.
struct Source {
    /// Throws Declined for a UMat that kernels cannot read, before any level is overwritten.
    explicit Source(const Input& image);
    /// A grey view may include a ROI's parent, which stages can then read around level 0.
    explicit Source(View image) : onDevice(std::move(image)) {}

    Mat onHost; ///< Empty if the image is on the device.
    View onDevice;
    std::vector<View> laterLevels; ///< Levels to copy; if empty, they are computed.
};

/// One camera's levels, as stages take them. It is valid for one call.
struct Frame {
    /// Whether level 0 is in `levels`. If not, it is the source itself; see Use::SINGLE_CALLS.
    bool hasOwnFirstLevel() const
    {
        return image.buffer.liesWith(levels) && image.buffer.offset() == levels.offset();
    }

    View image;    ///< Level 0.
    Buffer levels; ///< The buffer of all levels; see pyramid::Layout::views.
};

enum class Use {
    /// The next call reads these levels too. Images from the host go through pinned memory, which
    /// is reserved at the start.
    VIDEO,
    /// Outside a large rig, a grey image that is already on the device is read in place, which
    /// saves a
    /// copy command (8 us on an H100). If level 0 must outlast the call, a stage copies it as a
    /// side job
    /// (opencl/pyramid/first_level.cl), or keepFirstLevel does.
    SINGLE_CALLS
};

/// One camera's levels, in the OpenCL context and the Rig that were current when it was made.
class DeviceFrame {
public:
    /// Declines an equalisation that the device does not take.
    DeviceFrame(const Spec& spec, Use use);

    /// Returns new levels for the same camera, which share this object's working space. If one
    /// batch may load both, the new ones get pinned memory of their own.
    DeviceFrame sibling(bool sharesBatch) const;

    /// Queues the commands that fill the levels.
    Frame load(Batch& batch, const Source& source);

    /// Fills the levels from a level 0 that is already grey and equalised.
    void loadPrepared(Batch& batch, const Mat& image) const;

    /// Copies level 0 into the levels' buffer, unless load() has put it there.
    void keepFirstLevel(Batch& batch, const Frame& frame) const;

    // These return the levels that an earlier call loaded and kept.
    const std::vector<View>& levels() const { return levels_; }
    Frame frame() const { return {levels_[0], levels_[0].buffer}; }
    /// Downloads the first `count` levels and waits, whichever context is current.
    std::vector<Mat> download(size_t count) const;

    bool isInCurrentContext() const { return context_.isCurrent(); }
    /// Whether kernels can use the levels now.
    bool isCurrent() const { return isInCurrentContext() && arena_ == device::Rig::currentArena(); }

private:
    void allocateLevels();
    void allocateStaging();
    View makeGrey(Batch& batch, const Source& source);
    void reduce(Batch& batch, const View& image) const;

    device::SavedContext context_;
    std::shared_ptr<device::Arena> arena_ = device::Rig::currentArena();
    Use use_;
    std::vector<View> levels_;
    Mat staging_; ///< Pinned memory for a grey frame; empty unless the use is VIDEO.
    std::optional<histogram::DeviceEqualizer> equalizer_;
    std::optional<pyramid::DeviceResizer> resizer_; ///< None if the levels halve.
};

} // namespace cv::oclfeat::frames
