// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "common/files.hpp"

#include <opencv2/core.hpp>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace samples {

struct Frame {
    int index;        ///< From 0. A file that could not be read keeps its place.
    std::string file; ///< The name of the frame's own file, if it has one.
    cv::Mat picture;  ///< CV_8UC3
};

class FrameSource {
public:
    virtual ~FrameSource() = default;

    /// Nothing at the end. A frame that cannot be read is reported as a failure and passed over.
    virtual std::optional<Frame> next() = 0;
    /// The files that are read.
    virtual std::vector<fs::path> files() const = 0;
    /// The number of frames to expect; 0 or less if that is not known.
    virtual double announcedFrames() const = 0;
};

/// One video, one folder of pictures, or the pictures themselves. Pictures come in number order.
std::unique_ptr<FrameSource> openFiles(const std::vector<fs::path>& paths);

std::unique_ptr<FrameSource> openCamera(int index);

} // namespace samples
