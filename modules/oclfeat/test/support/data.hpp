// SPDX-License-Identifier: Apache-2.0
// The pictures under `OCLFEAT_TEST_DATA`. A name that starts with "synthetic" stands for a made-up
// scene, and any other skips the test if it is not there.
#pragma once

#include "checks.hpp"

namespace opencv_test {

constexpr const char* eurocFrame = "euroc/cam0/1403715277862142976.png";
constexpr const char* kittiFrame = "kitti/image_l/000000.png";

//! The path of a file or folder.
std::string requiredDataFile(const std::string& name);

//! The name, or that of a made-up scene if it is not there: for a test that holds on any picture,
//! and whose own name claims no data.
std::string orSynthetic(const std::string& name);

Mat greyFrame(const std::string& name);

//! The pictures of a folder, in grey and in their order.
std::vector<Mat> greyFrames(const std::string& folder);

//! A copy of a grey, BGR or BGRA image in grey.
Mat greyOf(const Mat& image);

//! A CV_8UC1 frame with many corners, a camera's if there is one.
Mat anyFrame();

//! A scene that drifts and rotates, in which a patch is new in every frame.
std::vector<Mat> movingScene(RNG& source, Size size, int frames);

} // namespace opencv_test
