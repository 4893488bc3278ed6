// SPDX-License-Identifier: Apache-2.0
// From the callers' images to the pyramids that detectors and trackers work on: uploaded, made
// grey, equalised and reduced.
#pragma once

#include "device/context.hpp"
#include "frames/staging.hpp"
#include "histogram/histogram.hpp"
#include "pyramid/layout.hpp"
#include "pyramid/resize_device.hpp"

#include <optional>

namespace cv::oclfeat::frames {

/// What becomes of one camera's images. There is at least one level.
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

private:
    std::vector<Mat> levels_;
};

/// One camera's image, which is grey, BGR or BGRA.
struct Source {
    /// Declines a UMat that kernels cannot read, before any frame is touched.
    explicit Source(const Input& image);
    explicit Source(device::View image) : onDevice(std::move(image)) {}

    Mat onHost; ///< Empty if it is on the device.
    device::View onDevice;
    std::vector<device::View> laterLevels; ///< The caller's own, to copy; otherwise they are made.
};

/// One camera's levels, as a stage takes them. It lasts for one call.
struct Frame {
    /// Whether level 0 is in `levels`. If not, it is the source itself; see Use::SINGLE_CALLS.
    bool isWhole() const { return image.buffer.handle() == levels.handle(); }

    device::View image;    ///< Level 0.
    device::Buffer levels; ///< All of them, where pyramid::Layout::views puts them.
};

enum class Use {
    /// The next call reads these levels too. Images from the host go through pinned memory, which
    /// is reserved at the start.
    VIDEO,
    /// The stages read a grey image that is on the device where it lies, because copying it first
    /// would slow a short call. If level 0 must outlast the call, a stage makes the copy on its way
    /// (opencl/pyramid/first_level.cl), or keepFirstLevel does.
    SINGLE_CALLS
};

/// Every level of any number of cameras, in the OpenCL context that was current at the start.
class Frames {
public:
    /// Declines an equalisation that the device does not take.
    Frames(const std::vector<Spec>& cameras, Use use);

    /// Queues the work for one source of each camera.
    std::vector<Frame> load(device::Batch& batch, const std::vector<Source>& sources);

    /// The same for a grey image that needs no equalising, such as download() gave.
    void loadPrepared(device::Batch& batch, size_t camera, const Mat& image) const;

    /// Copies level 0 of a frame that load() gave, unless it is whole.
    void keepFirstLevel(device::Batch& batch, size_t camera, const Frame& frame) const;

    // These give what an earlier call loaded and kept.
    const std::vector<device::View>& levels(size_t camera) const { return cameras_[camera].levels; }
    Frame frame(size_t camera) const { return {levels(camera)[0], levels(camera)[0].buffer}; }
    /// Copies of the first `count` levels, whichever context is current.
    std::vector<Mat> download(size_t camera, size_t count) const;

    bool isInCurrentContext() const { return context_.isCurrent(); }

private:
    struct Camera {
        Camera(const Spec& spec, Use use);

        device::View makeGrey(device::Batch& batch, const Source& source);
        void reduce(device::Batch& batch, const device::View& image) const;

        std::vector<device::View> levels;
        std::optional<Staging> staging;
        std::optional<histogram::DeviceEqualizer> equalizer;
        std::optional<pyramid::DeviceResizer> resizer; ///< None if the levels halve.
    };

    device::SavedContext context_;
    Use use_;
    std::vector<Camera> cameras_;
};

} // namespace cv::oclfeat::frames
