// SPDX-License-Identifier: Apache-2.0
// Rewrites what OpenCV's parser would reject or misread in a hand-written file. Lines are neither
// merged nor split, so that the parser's errors can be traced back to the file.
#pragma once

#include <string>
#include <vector>

namespace cv::oclfeat {

enum class Syntax { YAML, JSON, XML };

struct SettingsText {
    /// Accepts UTF-8 or UTF-16, with any line endings.
    explicit SettingsText(std::string bytes);

    /// Returns the text for the parser, in which line 2 is the file's first line. JSON is put under
    /// the key "file", because the parser would ignore whatever follows the closing brace.
    std::string respelled() const;

    std::vector<std::string> lines;
    Syntax syntax = Syntax::YAML;
};

} // namespace cv::oclfeat
