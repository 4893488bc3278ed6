// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "common/files.hpp"

#include <memory>
#include <optional>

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

    std::vector<fs::path> files; ///< Those that are read.
    double announcedFrames = 0;  ///< The number to expect; 0 or less if that is not known.
};

/// One video, one folder of pictures, or the pictures themselves, which come in number order.
/// Without paths, the camera of that number.
std::unique_ptr<FrameSource> openSource(const std::vector<fs::path>& paths, int camera);

} // namespace samples
