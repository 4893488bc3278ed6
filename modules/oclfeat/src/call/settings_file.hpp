// SPDX-License-Identifier: Apache-2.0
// Opens a settings file, and accepts the variations that hand-written files have.
#pragma once

#include <opencv2/core.hpp>

namespace cv::oclfeat {

class SettingsFile {
public:
    /// Both constructors throw an error that names the path if they cannot read or parse the file.
    SettingsFile(const String& path, size_t mostBytes);
    SettingsFile(const String& path, String bytes);

    /// Returns the top-level node, with all of the file's YAML documents merged.
    FileNode root() const { return root_; }

private:
    FileStorage storage_;
    FileNode root_;
};

} // namespace cv::oclfeat
