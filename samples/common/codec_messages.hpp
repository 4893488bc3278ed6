// SPDX-License-Identifier: Apache-2.0
#ifndef OCLFEAT_SAMPLES_CODEC_MESSAGES_HPP
#define OCLFEAT_SAMPLES_CODEC_MESSAGES_HPP

#include <functional>
#include <string>

namespace samples {

/// Runs a codec and returns what it printed on the standard error or threw as a cv::Exception.
/// Codecs complain there without naming the file, and some report damage in no other way.
std::string captureCodecMessages(const std::function<void()>& codec);

} // namespace samples

#endif
