// SPDX-License-Identifier: Apache-2.0
// The image operations with random arguments, for the tests.
#pragma once

#include "catalogue.hpp"

namespace catalogue {

//! Which anchors a drawn call may have. Only a centred one reaches the aligned kernels.
enum class Anchors { Any, Centred };

//! A function with the arguments fixed that select an OpenCL program, each of which takes seconds
//! to compile. The rest cost nothing and are drawn at random.
struct Variant : Named {
    std::function<Operation(cv::RNG& rng, cv::Size size, Anchors anchors)> draw;
};

Variant denseVariant(int srcType, int ddepth, cv::Size ksize);
Variant separableVariant(int srcType, int ddepth, cv::Size ksize);
Variant sepFilterVariant(int srcType, int ddepth, cv::Size ksize);
Variant sobelVariant(int srcType, int ddepth, int ksize);
Variant laplacianVariant(int srcType, int ddepth, int ksize);
Variant gaussianVariant(int srcType, int taps);
Variant energyVariant(int srcType);
Variant pyrDownVariant(int srcType,
                       cv::oclfeat::PyramidConvention convention = cv::oclfeat::PYR_OPENCV);
Variant harrisVariant(int srcType, int blockSize, int ksize);
Variant minEigenVariant(int srcType, int blockSize, int ksize);
Variant gradientsVariant(int srcType, cv::Size block);
Variant fastScoreVariant(int srcType, int arcLength);

//! A variant that runs on the kernels of one of oclfeat::tunableKernels().
Variant variantOfFamily(const std::string& family);

//! A separable filter that is long enough for the device to take two passes and a temporary.
Variant twoPassVariant();

//! A shape for a kernel family, named for use as a test's parameter.
struct FamilyShape : Named {
    FamilyShape(const std::string& kernel, const cv::oclfeat::Shape& candidate);

    std::string family;
    cv::oclfeat::Shape shape;
};

std::vector<FamilyShape> shapesOf(const std::vector<std::string>& families);

//! One variant for each function and each kernel family.
std::vector<Variant> coreVariants();

//! The core variants, enough others to cover each depth, channel count and size class, and so many
//! random ones.
std::vector<Variant> deviceVariants(int randomOnes);

//! Legal calls that the device does not take.
std::vector<Variant> cpuOnlyVariants();

//! One of the five borders, sometimes with BORDER_ISOLATED.
int randomBorder(cv::RNG& rng);

} // namespace catalogue
