// SPDX-License-Identifier: Apache-2.0
// The functions that make an image of an image.
#include "algorithm.hpp"
#include "cv2.hpp"
#include "module.hpp"

#include <opencv2/oclfeat.hpp>

namespace binding {
namespace {

using cv::Point;
using cv::Size;

void bindLinear(nb::module_& module)
{
    defineForStacks(
        module, "convolve",
        [](Planes& src, Type ddepth, Numbers& kernel, NewImage& dst, Point anchor, double delta,
           int border) { oclfeat::convolve(src, dst, ddepth, kernel, anchor, delta, border); },
        "Correlates an image with a kernel, as cv2.filter2D does: the kernel is not flipped.\n\n"
        "A ddepth of -1 keeps the depth. The device takes kernels up to 63x63.",
        "src"_a, "ddepth"_a, "kernel"_a, optional("dst"), anchor(), "delta"_a = 0, border());
    defineForStacks(
        module, "sepFilter2D",
        [](Planes& src, Type ddepth, Numbers& row, Numbers& column, NewImage& dst, Point anchor,
           double delta, int border) {
            oclfeat::sepFilter2D(src, dst, ddepth, row, column, anchor, delta, border);
        },
        "convolve with the product of a row and a column, as cv2.sepFilter2D does.", "src"_a,
        "ddepth"_a, "kernelX"_a, "kernelY"_a, optional("dst"), anchor(), "delta"_a = 0, border());
    defineForStacks(
        module, "GaussianBlur",
        [](Planes& src, Size ksize, double sigmaX, NewImage& dst, double sigmaY, int border,
           int /*hint*/) { oclfeat::GaussianBlur(src, dst, ksize, sigmaX, sigmaY, border); },
        "Blurs as cv2.GaussianBlur does; for uint8 bit for bit.\n\n"
        "A side of 0 follows from its sigma, and a sigma of 0 from its side. hint changes nothing.",
        "src"_a, "ksize"_a, "sigmaX"_a, optional("dst"), "sigmaY"_a = 0, border(), "hint"_a = 0);
}

void bindDerivatives(nb::module_& module)
{
    defineForStacks(
        module, "Sobel",
        [](Planes& src, Type ddepth, int dx, int dy, NewImage& dst, int ksize, double scale,
           double delta,
           int border) { oclfeat::Sobel(src, dst, ddepth, dx, dy, ksize, scale, delta, border); },
        "A smoothed derivative of order dx along rows and dy down columns, as cv2.Sobel gives it.",
        "src"_a, "ddepth"_a, "dx"_a, "dy"_a, optional("dst"), "ksize"_a = 3, "scale"_a = 1,
        "delta"_a = 0, border());
    defineForStacks(
        module, "Scharr",
        [](Planes& src, Type ddepth, int dx, int dy, NewImage& dst, double scale, double delta,
           int border) { oclfeat::Scharr(src, dst, ddepth, dx, dy, scale, delta, border); },
        "A first derivative, smoothed by 3 10 3, as cv2.Scharr gives it.", "src"_a, "ddepth"_a,
        "dx"_a, "dy"_a, optional("dst"), "scale"_a = 1, "delta"_a = 0, border());
    defineForStacks(
        module, "laplacian",
        [](Planes& src, Type ddepth, NewImage& dst, int ksize, double scale, double delta,
           int border) { oclfeat::laplacian(src, dst, ddepth, ksize, scale, delta, border); },
        "Sums the second derivatives in x and y, as cv2.Laplacian does.", "src"_a, "ddepth"_a,
        optional("dst"), "ksize"_a = 1, "scale"_a = 1, "delta"_a = 0, border());
    defineForStacks(
        module, "laplacianOfGaussian",
        [](Planes& src, double sigma, NewImage& dst, int ksize, int border) {
            oclfeat::laplacianOfGaussian(src, dst, sigma, ksize, border);
        },
        "scipy.ndimage.gaussian_laplace of each channel, as float32.\n\n"
        "A ksize of 0 follows from sigma. SciPy's default border is BORDER_REFLECT.",
        "src"_a, "sigma"_a, optional("dst"), "ksize"_a = 0, border());
    defineForStacks(
        module, "laplacianEnergy",
        [](Planes& src, NewImage& dst, bool absolute) {
            oclfeat::laplacianEnergy(src, dst, absolute);
        },
        "Seam-carving energy of a grey, BGR or BGRA image, as float32.", "src"_a, optional("dst"),
        "absolute"_a = true);
}

void bindPyramids(nb::module_& module)
{
    using oclfeat::PyramidConvention;
    const auto convention = defaulted("convention", "PYR_OPENCV", oclfeat::PYR_OPENCV);
    defineForStacks(
        module, "pyrDown",
        [](Planes& src, NewImage& dst, Size size, int border, PyramidConvention whose) {
            oclfeat::pyrDown(src, dst, size, border, whose);
        },
        "Blurs and halves an image, as cv2.pyrDown does. Integer results are exact.", "src"_a,
        optional("dst"), optional("dstsize"), border(), convention);
    defineForStacks(
        module, "buildPyramid",
        [](Planes& src, int maxlevel, NewImages& dst, int border, PyramidConvention whose) {
            if (const cv::_OutputArray levels = dst; levels.isMatVector()) {
                constexpr int largest = 4;
                levels.create(largest, 1, CV_8UC1);
                for (int level = 0; level < largest; ++level)
                    allocateAsArray(levels.getMatRef(level));
            }
            oclfeat::buildPyramid(src, dst, maxlevel, border, whose);
        },
        "src itself, and then maxlevel images that are each pyrDown of the one before.", "src"_a,
        "maxlevel"_a, optional("dst"), border(), convention);
}

void bindResponses(nb::module_& module)
{
    defineForStacks(
        module, "cornerHarris",
        [](Planes& src, int block, int ksize, double k, NewImage& dst, int border) {
            oclfeat::cornerHarris(src, dst, block, ksize, k, border);
        },
        "The Harris response of a grey image, as cv2.cornerHarris gives it.\n\n"
        "The device takes a blockSize up to 31 and a ksize up to 7.",
        "src"_a, "blockSize"_a, "ksize"_a, "k"_a, optional("dst"), border());
    defineForStacks(
        module, "cornerMinEigenVal",
        [](Planes& src, int block, NewImage& dst, int ksize, int border) {
            oclfeat::cornerMinEigenVal(src, dst, block, ksize, border);
        },
        "The structure tensor's smaller eigenvalue, as cv2.cornerMinEigenVal gives it.", "src"_a,
        "blockSize"_a, optional("dst"), "ksize"_a = 3, border());
    defineForStacks(
        module, "cornerHarrisFromGradients",
        [](Planes& dx, Planes& dy, Size block, double k, NewImage& dst, Point anchor, int border) {
            oclfeat::cornerHarrisFromGradients(dx, dy, dst, block, k, anchor, border);
        },
        "The Harris response of unnormalised window sums, from float32 or int16 gradients.", "dx"_a,
        "dy"_a, "blockSize"_a, "k"_a, optional("dst"), anchor(), border());
}

void bindEqualisation(nb::module_& module)
{
    using cv::CLAHE;
    define(
        module, "equalizeHist", [](Image& src, NewImage& dst) { oclfeat::equalizeHist(src, dst); },
        "Spreads the levels of a grey uint8 image evenly, bit for bit as cv2.equalizeHist does.",
        "src"_a, optional("dst"));

    Class<CLAHE> type(module, "CLAHE", "Adaptive equalisation; see createCLAHE.");
    defineMethod(
        type, "apply",
        [](Self<CLAHE> self, Image& src, NewImage& dst) {
            if (static_cast<cv::_InputArray>(src).empty()) // As in cv2, and in equalizeHist.
                static_cast<cv::_InputOutputArray>(dst).release();
            else
                self->apply(src, dst);
        },
        "Equalises a grey image of uint8, or on the CPU also of uint16.", "src"_a, optional("dst"));
    defineCall(type, "collectGarbage", &CLAHE::collectGarbage,
               "Does nothing, since nothing is held between calls.");
    type.setting("ClipLimit", &CLAHE::getClipLimit, &CLAHE::setClipLimit, "clipLimit")
        .setting("TilesGridSize", &CLAHE::getTilesGridSize, &CLAHE::setTilesGridSize,
                 "tileGridSize")
        .storedSetting("BitShift", "bitShift", "bitShift");
    define(module, "createCLAHE", &oclfeat::createCLAHE,
           "A CLAHE whose apply gives, bit for bit, what cv2's gives.", "clipLimit"_a = 40.0,
           "tileGridSize"_a = nb::make_tuple(8, 8));
}

} // namespace

void bindFilters(nb::module_& module)
{
    bindLinear(module);
    bindDerivatives(module);
    bindPyramids(module);
    bindResponses(module);
    bindEqualisation(module);
}

} // namespace binding
