// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "common/files.hpp"

#include <memory>
#include <optional>

namespace samples {

struct Frame {
    std::string file; ///< The name of the frame's own file, if it has one.
    cv::Mat picture;  ///< CV_8UC3; empty if there is none.
};

class FrameSource {
public:
    virtual ~FrameSource() = default;

    /// Nothing at the end. A frame that cannot be read is reported as a failure and has no picture.
    virtual std::optional<Frame> next() = 0;

    std::vector<fs::path> files; ///< Those that are read.
    double announcedFrames = 0;  ///< The number to expect; 0 or less if that is not known.
};

using Sources = std::vector<std::unique_ptr<FrameSource>>;

/// A source for each video or folder of pictures, or one for all the pictures themselves, which
/// come in number order. Without paths, the camera of that number.
Sources openSources(const std::vector<fs::path>& paths, int camera);

/// Nothing once all have ended. A source that has ended becomes null, and its frames are empty.
std::optional<std::vector<Frame>> nextOfEach(Sources& sources);

} // namespace samples
