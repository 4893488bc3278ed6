// SPDX-License-Identifier: Apache-2.0
// From the callers' images to the pyramids that detectors and trackers work on: uploaded, made
// grey, equalised and reduced.
#pragma once

#include "device/context.hpp"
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
    bool hasOwnFirstLevel() const { return image.buffer.handle() == levels.handle(); }

    View image;    ///< Level 0.
    Buffer levels; ///< The buffer of all levels; see pyramid::Layout::views.
};

enum class Use {
    /// The next call reads these levels too. Images from the host go through pinned memory, which
    /// is reserved at the start.
    VIDEO,
    /// A grey image that is already on the device is read in place, which saves a copy command
    /// (8 us on an H100). If level 0 must outlast the call, a stage copies it as a side job
    /// (opencl/pyramid/first_level.cl), or keepFirstLevel does.
    SINGLE_CALLS
};

/// Owns the levels of any number of cameras, in the OpenCL context that was current when it was
/// made.
class Frames {
public:
    /// Declines an equalisation that the device does not take.
    Frames(const std::vector<Spec>& cameras, Use use);

    /// Returns new levels for the same cameras, which share this object's working space. If one
    /// batch may load both, the new ones get pinned memory of their own.
    Frames sibling(bool sharesBatch) const;

    /// Queues the commands that fill each camera's levels from its source.
    std::vector<Frame> load(Batch& batch, const std::vector<Source>& sources);

    /// Fills one camera's levels from a level 0 that is already grey and equalised.
    void loadPrepared(Batch& batch, size_t camera, const Mat& image) const;

    /// Copies level 0 into the camera's buffer, unless load() has put it there.
    void keepFirstLevel(Batch& batch, size_t camera, const Frame& frame) const;

    // These return the levels that an earlier call loaded and kept.
    const std::vector<View>& levels(size_t camera) const { return cameras_[camera].levels; }
    Frame frame(size_t camera) const { return {levels(camera)[0], levels(camera)[0].buffer}; }
    /// Downloads the first `count` levels and waits, whichever context is current.
    std::vector<Mat> download(size_t camera, size_t count) const;

    bool isInCurrentContext() const { return context_.isCurrent(); }

private:
    struct Camera {
        Camera(const Spec& spec, Use use);

        void allocateLevels();
        void allocateStaging();
        View makeGrey(Batch& batch, const Source& source);
        void reduce(Batch& batch, const View& image) const;

        std::vector<View> levels;
        Mat staging; ///< Pinned memory for a grey frame; empty unless the use is VIDEO.
        std::optional<histogram::DeviceEqualizer> equalizer;
        std::optional<pyramid::DeviceResizer> resizer; ///< None if the levels halve.
    };

    device::SavedContext context_;
    Use use_;
    std::vector<Camera> cameras_;
};

} // namespace cv::oclfeat::frames
