// SPDX-License-Identifier: Apache-2.0
// GridDetector's candidates on the device.
#pragma once

#include "detectors/grid/layout.hpp"

namespace cv::oclfeat::detectors {

/// One camera's device memory, allocated once for its layout.
class DeviceGrid {
public:
    explicit DeviceGrid(const GridLayout& layout);

    /// False once the context or the score kernel's shape has changed.
    bool isCurrent() const;

    /// Queues a frame without waiting. The arguments must outlive the queue's next finish.
    void enqueue(const GridLayout& layout, const Input& image, const Input& mask,
                 const std::vector<Point2f>& tracks);

    /// Queues the download.
    void requestKeys();

    /// At least the best `perCell` of each cell, once the queue has finished.
    std::vector<GridKey> keys();

private:
    void buildLevels(const GridLayout& layout, const device::View& frame) const;
    device::View maskView(const Input& mask);
    void uploadTracks(const std::vector<Point2f>& tracks);

    const void* context_;
    Shape shape_;
    int tiles_ = 0;
    std::vector<device::View> images_; ///< The levels after the first.
    std::vector<int> resizeTaps_;      ///< Where each one's start in the tables.
    device::Scratch workspace_;
    device::driver::Memory levels_;
    device::driver::Memory tables_;
    device::Scratch tracks_;
    device::Scratch mask_; ///< For a mask that comes as a Mat,
    Mat maskRows_;         ///< and that mask with the rows of the device's copy.
    device::DeviceList list_;
};

} // namespace cv::oclfeat::detectors
