// SPDX-License-Identifier: Apache-2.0
// Opens a settings file as people type and save it.
#pragma once

#include <opencv2/core.hpp>

namespace cv::oclfeat {

class SettingsFile {
public:
    /// Both refuse what cannot be read or parsed, in the name of its path.
    SettingsFile(const String& path, size_t mostBytes);
    SettingsFile(const String& path, String bytes);

    /// The top of the file, with all of its YAML documents together.
    FileNode root() const { return root_; }

private:
    FileStorage storage_;
    FileNode root_;
};

} // namespace cv::oclfeat
