// SPDX-License-Identifier: Apache-2.0
// Respells what OpenCV's parser would refuse or misread in a typed file. Every line keeps its
// number, so that the parser's errors can be traced.
#pragma once

#include <string>
#include <vector>

namespace cv::oclfeat {

enum class Syntax { YAML, JSON, XML };

struct SettingsText {
    /// From UTF-8 or UTF-16, with any line ends.
    explicit SettingsText(std::string bytes);

    /// What the parser should read. Its line 2 is the file's first. JSON is put under the key
    /// "file", because the parser would ignore whatever follows the closing brace.
    std::string respelled() const;

    std::vector<std::string> lines;
    Syntax syntax = Syntax::YAML;
};

} // namespace cv::oclfeat
