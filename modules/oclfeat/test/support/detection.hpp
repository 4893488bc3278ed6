// SPDX-License-Identifier: Apache-2.0
// The detectors' calls beside their definitions.
#ifndef OPENCV_OCLFEAT_TEST_DETECTION_HPP
#define OPENCV_OCLFEAT_TEST_DETECTION_HPP

#include "checks.hpp"

namespace opencv_test {

using GridParams = oclfeat::GridDetector::Params;

//! The arguments of goodFeaturesToTrack, other than the images.
struct FeatureParams {
    int maxCorners = 0;
    double quality = 0.01;
    double minDistance = 0;
    int blockSize = 3;
    bool harris = false;
    double k = 0.04;
};

//! An input that detectors are known to get wrong, or a real frame.
struct DetectorInput {
    std::string name;
    Mat (*make)();
};

std::string describe(const GridParams& p);
std::string describe(const FeatureParams& p);
std::ostream& operator<<(std::ostream& stream, const DetectorInput& input);

//! CV_8UC1 inputs.
std::vector<DetectorInput> detectorInputs();

//! A frame of a real camera, or a stand-in, in CV_8UC1.
Mat cameraFrame();

//! Points in the image, some of them whole, among points outside it, infinities and NaNs.
std::vector<Point2f> randomTracks(RNG& rng, Size size, int count);

std::vector<KeyPoint> fastOf(InputArray image, int fastThreshold, bool suppression = true,
                             int arcLength = 9);
std::vector<Point2f> featuresOf(InputArray image, const FeatureParams& p,
                                InputArray mask = noArray());
std::vector<KeyPoint> gridOf(InputArray image, const GridParams& p,
                             const std::vector<Point2f>& tracked = {}, InputArray mask = noArray());

//! The definitions. They rank by the library's response images, which have tests of their own: the
//! order of near ties depends on the last bit. `path` computes those, except that for CV_8U the CPU
//! does, because every device must agree with it.
std::vector<Point2f> definedFeatures(const Mat& image, const FeatureParams& p,
                                     const Mat& mask = Mat(), Memory path = Memory::Host);
std::vector<KeyPoint> definedGrid(const Mat& image, const GridParams& p,
                                  const std::vector<Point2f>& tracked = {}, const Mat& mask = Mat(),
                                  Memory path = Memory::Host);

//! Checks a detector against its definition on both paths, with the images as random ROIs.
void expectFast(RNG& rng, const Mat& image, int fastThreshold, bool suppression, int arcLength = 9);
void expectFeatures(RNG& rng, const Mat& image, const FeatureParams& p, const Mat& mask = Mat());
void expectGrid(RNG& rng, const Mat& image, const GridParams& p,
                const std::vector<Point2f>& tracked = {}, const Mat& mask = Mat());

} // namespace opencv_test

#endif
