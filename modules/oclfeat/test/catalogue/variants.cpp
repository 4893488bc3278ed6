// SPDX-License-Identifier: Apache-2.0
// How each function is called, defined and found in OpenCV.
#include "variants.hpp"

namespace catalogue {

using namespace cv;

namespace {

std::string fullTypeName(int type)
{
    return text(typeName(CV_MAT_DEPTH(type)), "C", CV_MAT_CN(type));
}

std::string sizeName(Size size)
{
    return text(size.width, "x", size.height);
}

Named filterName(const char* kind, int srcType, int ddepth, const std::string& size)
{
    return {text(kind, "_", size, "_", fullTypeName(srcType), "_to_",
                 fullTypeName(CV_MAKETYPE(ddepth, CV_MAT_CN(srcType))))};
}

//! OpenCV's DFT path works in blocks and reflects the last one in itself, which is wrong where that
//! block is narrower than the kernel reaches. So for it the border is made first.
void filterWithBorder(const Arguments& a, int depth, const Mat& kernel, Point anchor, double delta,
                      int border)
{
    const int left = anchor.x < 0 ? kernel.cols / 2 : anchor.x;
    const int top = anchor.y < 0 ? kernel.rows / 2 : anchor.y;
    Mat extended;
    Mat result;
    copyMakeBorder(a.src, extended, top, kernel.rows - 1 - top, left, kernel.cols - 1 - left,
                   border | BORDER_ISOLATED);
    filter2D(extended, result, depth, kernel, anchor, delta, border & ~BORDER_ISOLATED);
    result(Rect({left, top}, a.src.size())).copyTo(a.dst);
}

//! -1 asks for the source's depth, so both spellings are tried.
int depthArgument(RNG& rng, int srcType, int ddepth)
{
    return ddepth == CV_MAT_DEPTH(srcType) && oneIn(rng, 2) ? -1 : ddepth;
}

Point randomAnchor(RNG& rng, Size window, Anchors anchors)
{
    if (anchors == Anchors::Centred || oneIn(rng, 2))
        return {-1, -1};
    return {rng.uniform(-1, window.width), rng.uniform(-1, window.height)};
}

//! A gain that takes noise of one depth to about the range of another, so that little saturates.
double fittingGain(int srcType, int ddepth)
{
    const auto range = [](int depth) { return depth == CV_16U || depth == CV_16S ? 256.0 : 1.0; };
    return range(ddepth) / range(CV_MAT_DEPTH(srcType));
}

Mat randomWeights(RNG& rng, Size size, bool whole)
{
    Mat_<double> weights(size);
    for (double& weight : weights)
        weight = whole ? pick(rng, {-3, -2, -1, 1, 2, 3, 5})
                       : rng.gaussian(0.5) / std::sqrt(size.area()) + 0.7 / size.area();
    return {weights};
}

Mat randomKernel(RNG& rng, Size size, bool separable, bool whole)
{
    const bool nearlySeparable = !separable && !whole && oneIn(rng, 3);
    if (!separable && !nearlySeparable)
        return randomWeights(rng, size, whole);
    const Mat column = randomWeights(rng, {1, size.height}, whole);
    Mat kernel = column * randomWeights(rng, {size.width, 1}, whole);
    if (nearlySeparable)
        kernel.at<double>(0, size.width - 1) += 1e-3 * cv::norm(kernel, NORM_L1);
    return kernel;
}

Variant convolveVariant(int srcType, int ddepth, Size ksize, bool separable)
{
    const auto draw = [=](RNG& rng, Size, Anchors anchors) {
        const bool whole = oneIn(rng, 3);
        Mat kernel = randomKernel(rng, ksize, separable, whole);
        kernel.convertTo(kernel,
                         whole ? pick(rng, {CV_16S, CV_32S, CV_32F}) : pick(rng, {CV_32F, CV_64F}),
                         whole ? 1 : fittingGain(srcType, ddepth));
        const Point anchor = randomAnchor(rng, ksize, anchors);
        const double delta = whole ? pick(rng, {0, 0, 128, -7}) : pick(rng, {0.0, 100.25, -3.6});
        const int border = randomBorder(rng);
        const int depth = depthArgument(rng, srcType, ddepth);

        Operation op = make::convolve(srcType, depth, kernel, anchor, delta, border);
        op.arguments +=
            text(whole ? ", whole " : ", fractional ", typeName(kernel.type()), " weights");
        // From 50 taps on OpenCV may use a DFT, which is not exact.
        if (ksize.area() >= 50 && whole)
            op.stock = nullptr;
        else if (ksize.area() >= 50 && op.stock)
            op.stock = [=](const Arguments& a) {
                filterWithBorder(a, depth, Mat_<float>(kernel), anchor, delta, border);
            };
        return op;
    };
    return {filterName(separable ? "separable" : "dense", srcType, ddepth, sizeName(ksize)), draw};
}

Variant responseVariant(int srcType, int blockSize, int ksize, bool harris)
{
    const auto draw = [=](RNG& rng, Size size, Anchors) {
        const double k = harris ? pick(rng, {0.04, 0.04, 0.15, 0.0}) : 0;
        Operation op = make::response(srcType, blockSize, ksize, {harris, k}, randomBorder(rng));
        // In a tiny image the true gradient is 0, and OpenCV's is a rounding residue.
        if (std::min(size.width, size.height) <= 3)
            op.stock = nullptr;
        return op;
    };
    return {{text(harris ? "harris" : "minEigen", "_block", blockSize,
                  ksize == FILTER_SCHARR ? "_scharr" : text("_sobel", ksize), "_",
                  fullTypeName(srcType))},
            draw};
}

//! Any length whose double is within 2 of the source's.
int randomHalf(RNG& rng, int length)
{
    return rng.uniform(std::max(1, (length - 1) / 2), length / 2 + 2);
}

} // namespace

int randomBorder(RNG& rng)
{
    const int border = pick(
        rng, {BORDER_CONSTANT, BORDER_REPLICATE, BORDER_REFLECT, BORDER_REFLECT_101, BORDER_WRAP});
    return oneIn(rng, 3) ? border | BORDER_ISOLATED : border;
}

Variant denseVariant(int srcType, int ddepth, Size ksize)
{
    return convolveVariant(srcType, ddepth, ksize, false);
}

Variant separableVariant(int srcType, int ddepth, Size ksize)
{
    return convolveVariant(srcType, ddepth, ksize, true);
}

Variant sepFilterVariant(int srcType, int ddepth, Size ksize)
{
    const auto draw = [=](RNG& rng, Size, Anchors anchors) {
        const bool whole = oneIn(rng, 3);
        const Mat_<float> across = randomWeights(rng, {ksize.width, 1}, whole);
        const Mat_<float> down = randomWeights(rng, {1, ksize.height}, whole);
        const Mat givenAcross = oneIn(rng, 2) ? Mat(across) : Mat(across.t());
        const Point anchor = randomAnchor(rng, ksize, anchors);
        const double delta = pick(rng, {0, 128});
        return make::sepFilter2D(srcType, ddepth, givenAcross, down, anchor, delta,
                                 randomBorder(rng));
    };
    return {filterName("sepFilter", srcType, ddepth, sizeName(ksize)), draw};
}

Variant sobelVariant(int srcType, int ddepth, int ksize)
{
    const bool isScharr = ksize == FILTER_SCHARR;
    const auto draw = [=](RNG& rng, Size, Anchors) {
        const int highest = isScharr ? 1 : std::min(std::max(ksize, 3) - 1, 3);
        const int dx = rng.uniform(0, highest + 1);
        const int dy = isScharr ? 1 - dx : rng.uniform(dx == 0 ? 1 : 0, highest + 1);
        const double gain = cv::norm(reference::sobelKernel(dx, dy, ksize));
        const double fitting = ddepth == CV_64F ? 3 : fittingGain(srcType, ddepth) / gain;
        const double scale = pick(rng, {1.0, -0.125, fitting});
        const double delta = pick(rng, {0, 128});
        const int border = randomBorder(rng);
        Operation op = make::sobel(srcType, ddepth, ksize, dx, dy, scale, delta, border);
        if (isScharr && oneIn(rng, 2))
            op.ours = [=](const Arguments& a) {
                oclfeat::Scharr(a.src, a.dst, ddepth, dx, dy, scale, delta, border);
            };
        return op;
    };
    return {filterName(isScharr ? "scharr" : "sobel", srcType, ddepth, text(std::abs(ksize))),
            draw};
}

Variant laplacianVariant(int srcType, int ddepth, int ksize)
{
    const auto draw = [=](RNG& rng, Size, Anchors) {
        const Mat kernel = reference::laplacianKernel(ksize);
        const double fitting = fittingGain(srcType, ddepth) / cv::norm(kernel);
        const double scale = pick(rng, {1.0, 1.0, -2.0, fitting, -0.3 * fitting});
        const double delta = pick(rng, {0.0, 128.0, 60.7});
        const int border = randomBorder(rng);
        const int depth = depthArgument(rng, srcType, ddepth);
        Operation op = make::laplacian(srcType, depth, ksize, scale, delta, border);
        // OpenCV's conversion to an integer depth wraps sums that do not fit an int.
        if (ddepth != CV_32F && std::abs(scale) * cv::norm(kernel, NORM_L1) >= 3e4)
            op.stock = nullptr;
        return op;
    };
    return {filterName("laplacian", srcType, ddepth, text(ksize)), draw};
}

Variant gaussianVariant(int srcType, int taps)
{
    const auto draw = [=](RNG& rng, Size, Anchors) {
        const int ksize = oneIn(rng, 2) ? taps : 0;
        const double sigma = ksize > 0 ? rng.uniform(0.5, 1 + taps / 4.0)
                                       : ((taps - 1) / 2.0 + rng.uniform(-0.49, 0.49)) / 4;
        return make::laplacianOfGaussian(srcType, sigma, ksize, randomBorder(rng));
    };
    return {{text("gaussian_", taps, "_", fullTypeName(srcType))}, draw};
}

Variant energyVariant(int srcType)
{
    return {{"energy_" + fullTypeName(srcType)},
            [=](RNG& rng, Size, Anchors) { return make::energy(srcType, oneIn(rng, 2)); }};
}

Variant pyrDownVariant(int srcType, oclfeat::PyramidConvention convention)
{
    const bool arm = convention == oclfeat::PYR_ARM_COMPUTE;
    const auto draw = [=](RNG& rng, Size size, Anchors anchors) {
        Size asked;
        if (anchors == Anchors::Any && oneIn(rng, 2))
            asked = arm ? (size + Size(1, 1)) / 2
                        : Size{randomHalf(rng, size.width), randomHalf(rng, size.height)};
        return make::pyrDown(srcType, randomBorder(rng), asked, convention);
    };
    return {{text(arm ? "pyrDownArm_" : "pyrDown_", fullTypeName(srcType))}, draw};
}

Variant harrisVariant(int srcType, int blockSize, int ksize)
{
    return responseVariant(srcType, blockSize, ksize, true);
}

Variant minEigenVariant(int srcType, int blockSize, int ksize)
{
    return responseVariant(srcType, blockSize, ksize, false);
}

Variant gradientsVariant(int srcType, Size block)
{
    const auto draw = [=](RNG& rng, Size, Anchors anchors) {
        const double k = pick(rng, {0.04, 0.2, 0.0});
        const Point anchor = randomAnchor(rng, block, anchors);
        return make::harrisFromGradients(srcType, block, k, anchor, randomBorder(rng));
    };
    return {{text("gradients_", sizeName(block), "_", fullTypeName(srcType))}, draw};
}

Variant fastScoreVariant(int srcType, int arcLength)
{
    const auto draw = [=](RNG& rng, Size, Anchors) {
        const int threshold = pick(rng, {0, 1, 20, 255, rng.uniform(0, 60), rng.uniform(0, 256)});
        return make::fastScore(srcType, threshold * (srcType == CV_8UC1 ? 1 : 257), arcLength);
    };
    return {{text("fastScore_arc", arcLength, "_", fullTypeName(srcType))}, draw};
}

} // namespace catalogue
