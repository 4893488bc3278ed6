// SPDX-License-Identifier: Apache-2.0
// How each function is called, defined and found in OpenCV.
#include "variants.hpp"

#include <opencv2/core/check.hpp>

namespace opencv_test {

using namespace cv;

namespace {

std::string typeName(int type)
{
    return text(std::string(depthToString(CV_MAT_DEPTH(type))).substr(3), "C", CV_MAT_CN(type));
}

std::string sizeName(Size size)
{
    return text(size.width, "x", size.height);
}

int withDepth(int type, int depth)
{
    return CV_MAKETYPE(depth, CV_MAT_CN(type));
}

std::string filterName(const char* kind, int srcType, int ddepth, const std::string& size)
{
    return text(kind, "_", size, "_", typeName(srcType), "_to_",
                typeName(withDepth(srcType, ddepth)));
}

int withoutIsolation(int border)
{
    return border & ~BORDER_ISOLATED;
}

Call neighbourhoodCall(int dstType, Size size, int border)
{
    Call call;
    call.dstType = dstType;
    call.dstSize = size;
    call.readsParent = (border & BORDER_ISOLATED) == 0;
    return call;
}

bool stockFilters(int srcType, int ddepth, int border)
{
    const int depth = CV_MAT_DEPTH(srcType);
    const bool widens = depth == CV_8U || (ddepth == CV_32F && depth != CV_64F);
    const auto isRare = [](int some) { return some == CV_8S || some == CV_32S; };
    return withoutIsolation(border) != BORDER_WRAP && (depth == ddepth || widens) &&
           !isRare(depth) && !isRare(ddepth);
}

//! OpenCV's DFT path works in blocks and reflects the last one in itself, which is wrong where that
//! block is narrower than the kernel reaches. So for it the border is made first.
void stockFilter(const Mat& src, Mat& dst, int depth, const Mat_<float>& kernel, Point anchor,
                 double delta, int border)
{
    if (kernel.total() < 50) {
        cv::filter2D(src, dst, depth, kernel, anchor, delta, border);
        return;
    }
    const int left = anchor.x < 0 ? kernel.cols / 2 : anchor.x;
    const int top = anchor.y < 0 ? kernel.rows / 2 : anchor.y;
    Mat extended;
    cv::copyMakeBorder(src, extended, top, kernel.rows - 1 - top, left, kernel.cols - 1 - left,
                       border | BORDER_ISOLATED);
    cv::filter2D(extended, dst, depth, kernel, anchor, delta, border);
    dst = dst(Rect({left, top}, src.size())).clone();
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
    const auto draw = [=](RNG& rng, Size size, Anchors anchors) {
        const bool whole = oneIn(rng, 3);
        Mat kernel = randomKernel(rng, ksize, separable, whole);
        kernel.convertTo(kernel,
                         whole ? pick(rng, {CV_16S, CV_32S, CV_32F}) : pick(rng, {CV_32F, CV_64F}),
                         whole ? 1 : fittingGain(srcType, ddepth));
        const Point anchor = randomAnchor(rng, ksize, anchors);
        const double delta = whole ? pick(rng, {0, 0, 128, -7}) : pick(rng, {0.0, 100.25, -3.6});
        const int border = randomBorder(rng);
        const int depth = depthArgument(rng, srcType, ddepth);

        Call call = neighbourhoodCall(withDepth(srcType, ddepth), size, border);
        call.description = text("convolve: ddepth ", depth, ", ", whole ? "whole " : "fractional ",
                                typeName(kernel.type()), " weights, anchor ", anchor, ", delta ",
                                delta, ", border ", border);
        call.run = [=](InputArray src, InputArray, OutputArray dst) {
            oclfeat::convolve(src, dst, depth, kernel, anchor, delta, border);
        };
        call.define = [=](const Mat& src, const Mat&) {
            return reference::correlate(src, kernel, anchor, delta, border);
        };
        // From 50 taps on OpenCV may use a DFT, which is not exact.
        if (stockFilters(srcType, ddepth, border) && (!whole || ksize.area() < 50))
            call.stock = [=](const Mat& src, Mat& dst) {
                stockFilter(src, dst, depth, kernel, anchor, delta, withoutIsolation(border));
            };
        return call;
    };
    return {filterName(separable ? "separable" : "dense", srcType, ddepth, sizeName(ksize)),
            srcType, draw};
}

Variant responseVariant(int srcType, int blockSize, int ksize, bool harris)
{
    const auto draw = [=](RNG& rng, Size size, Anchors) {
        const double k = harris ? pick(rng, {0.04, 0.04, 0.15, 0.0}) : 0;
        const int border = randomBorder(rng);
        Call call = neighbourhoodCall(CV_32FC1, size, border);
        call.description = text("response: k ", k, ", border ", border);
        call.run = [=](InputArray src, InputArray, OutputArray dst) {
            if (harris)
                oclfeat::cornerHarris(src, dst, blockSize, ksize, k, border);
            else
                oclfeat::cornerMinEigenVal(src, dst, blockSize, ksize, border);
        };
        call.define = [=](const Mat& src, const Mat&) {
            return reference::cornerResponse(src, blockSize, ksize, {harris, k}, border);
        };
        // In a tiny image the true gradient is 0, and OpenCV's is a rounding residue.
        if (srcType != CV_16UC1 && withoutIsolation(border) != BORDER_WRAP &&
            std::min(size.width, size.height) > 3)
            call.stock = [=](const Mat& src, Mat& dst) {
                if (harris)
                    cv::cornerHarris(src, dst, blockSize, ksize, k, withoutIsolation(border));
                else
                    cv::cornerMinEigenVal(src, dst, blockSize, ksize, withoutIsolation(border));
            };
        return call;
    };
    return {text(harris ? "harris" : "minEigen", "_block", blockSize,
                 ksize == FILTER_SCHARR ? "_scharr" : text("_sobel", ksize), "_",
                 typeName(srcType)),
            srcType, draw};
}

//! Any length whose double is within 2 of the source's.
int randomHalf(RNG& rng, int length)
{
    return rng.uniform(std::max(1, (length - 1) / 2), length / 2 + 2);
}

} // namespace

std::ostream& operator<<(std::ostream& stream, const Variant& variant)
{
    return stream << variant.name;
}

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
    const auto draw = [=](RNG& rng, Size size, Anchors anchors) {
        const bool whole = oneIn(rng, 3);
        const Mat_<float> across = randomWeights(rng, {ksize.width, 1}, whole);
        const Mat_<float> down = randomWeights(rng, {1, ksize.height}, whole);
        const Mat givenAcross = oneIn(rng, 2) ? Mat(across) : Mat(across.t());
        const Point anchor = randomAnchor(rng, ksize, anchors);
        const double delta = pick(rng, {0, 128});
        const int border = randomBorder(rng);

        Call call = neighbourhoodCall(withDepth(srcType, ddepth), size, border);
        call.description = text("sepFilter2D: whole ", whole, ", anchor ", anchor, ", delta ",
                                delta, ", border ", border);
        call.run = [=](InputArray src, InputArray, OutputArray dst) {
            oclfeat::sepFilter2D(src, dst, ddepth, givenAcross, down, anchor, delta, border);
        };
        call.define = [=](const Mat& src, const Mat&) {
            return reference::correlate(src, Mat_<double>(down) * Mat_<double>(across), anchor,
                                        delta, border);
        };
        if (stockFilters(srcType, ddepth, border))
            call.stock = [=](const Mat& src, Mat& dst) {
                cv::sepFilter2D(src, dst, ddepth, givenAcross, down, anchor, delta,
                                withoutIsolation(border));
            };
        return call;
    };
    return {filterName("sepFilter", srcType, ddepth, sizeName(ksize)), srcType, draw};
}

Variant sobelVariant(int srcType, int ddepth, int ksize)
{
    const bool isScharr = ksize == FILTER_SCHARR;
    const auto draw = [=](RNG& rng, Size size, Anchors) {
        const int highest = isScharr ? 1 : std::min(std::max(ksize, 3) - 1, 3);
        const int dx = rng.uniform(0, highest + 1);
        const int dy = isScharr ? 1 - dx : rng.uniform(dx == 0 ? 1 : 0, highest + 1);
        const Mat kernel = reference::sobelKernel(dx, dy, ksize);
        const double fitting =
            ddepth == CV_64F ? 3 : fittingGain(srcType, ddepth) / cv::norm(kernel);
        const double scale = pick(rng, {1.0, -0.125, fitting});
        const double delta = pick(rng, {0, 128});
        const int border = randomBorder(rng);
        const bool byName = isScharr && oneIn(rng, 2);

        Call call = neighbourhoodCall(withDepth(srcType, ddepth), size, border);
        call.description = text("Sobel: dx ", dx, ", dy ", dy, ", scale ", scale, ", delta ", delta,
                                ", border ", border);
        call.run = [=](InputArray src, InputArray, OutputArray dst) {
            if (byName)
                oclfeat::Scharr(src, dst, ddepth, dx, dy, scale, delta, border);
            else
                oclfeat::Sobel(src, dst, ddepth, dx, dy, ksize, scale, delta, border);
        };
        call.define = [=](const Mat& src, const Mat&) {
            return reference::correlate(src, kernel * scale, {-1, -1}, delta, border);
        };
        if (stockFilters(srcType, ddepth, border))
            call.stock = [=](const Mat& src, Mat& dst) {
                cv::Sobel(src, dst, ddepth, dx, dy, ksize, scale, delta, withoutIsolation(border));
            };
        return call;
    };
    return {filterName(isScharr ? "scharr" : "sobel", srcType, ddepth, text(std::abs(ksize))),
            srcType, draw};
}

Variant laplacianVariant(int srcType, int ddepth, int ksize)
{
    const auto draw = [=](RNG& rng, Size size, Anchors) {
        const Mat kernel = reference::laplacianKernel(ksize);
        const double fitting = fittingGain(srcType, ddepth) / cv::norm(kernel);
        const double scale = pick(rng, {1.0, 1.0, -2.0, fitting, -0.3 * fitting});
        const double delta = pick(rng, {0.0, 128.0, 60.7});
        const int border = randomBorder(rng);
        const int depth = depthArgument(rng, srcType, ddepth);

        Call call = neighbourhoodCall(withDepth(srcType, ddepth), size, border);
        call.description = text("laplacian: ddepth ", depth, ", scale ", scale, ", delta ", delta,
                                ", border ", border);
        call.run = [=](InputArray src, InputArray, OutputArray dst) {
            oclfeat::laplacian(src, dst, depth, ksize, scale, delta, border);
        };
        call.define = [=](const Mat& src, const Mat&) {
            return reference::correlate(src, kernel * scale, {-1, -1}, delta, border);
        };
        // OpenCV's conversion to an integer depth wraps sums that do not fit an int.
        const bool fitsInt = ddepth == CV_32F || std::abs(scale) * cv::norm(kernel, NORM_L1) < 3e4;
        if (stockFilters(srcType, ddepth, border) && fitsInt)
            call.stock = [=](const Mat& src, Mat& dst) {
                cv::Laplacian(src, dst, depth, ksize, scale, delta, withoutIsolation(border));
            };
        return call;
    };
    return {filterName("laplacian", srcType, ddepth, text(ksize)), srcType, draw};
}

Variant gaussianVariant(int srcType, int taps)
{
    const auto draw = [=](RNG& rng, Size size, Anchors) {
        const int ksize = oneIn(rng, 2) ? taps : 0;
        const double sigma = ksize > 0 ? rng.uniform(0.5, 1 + taps / 4.0)
                                       : ((taps - 1) / 2.0 + rng.uniform(-0.49, 0.49)) / 4;
        const int border = randomBorder(rng);
        Call call = neighbourhoodCall(withDepth(srcType, CV_32F), size, border);
        call.description =
            text("laplacianOfGaussian: sigma ", sigma, ", ksize ", ksize, ", border ", border);
        call.run = [=](InputArray src, InputArray, OutputArray dst) {
            oclfeat::laplacianOfGaussian(src, dst, sigma, ksize, border);
        };
        call.define = [=](const Mat& src, const Mat&) {
            return reference::correlate(src, reference::laplacianOfGaussianKernel(sigma, ksize),
                                        {-1, -1}, 0, border);
        };
        return call;
    };
    return {text("gaussian_", taps, "_", typeName(srcType)), srcType, draw};
}

Variant energyVariant(int srcType)
{
    const auto draw = [](RNG& rng, Size size, Anchors) {
        const bool absolute = oneIn(rng, 2);
        Call call = neighbourhoodCall(CV_32FC1, size, BORDER_ISOLATED);
        call.description = text("laplacianEnergy: absolute ", absolute);
        call.run = [=](InputArray src, InputArray, OutputArray dst) {
            oclfeat::laplacianEnergy(src, dst, absolute);
        };
        call.define = [=](const Mat& src, const Mat&) {
            return reference::laplacianEnergy(src, absolute);
        };
        return call;
    };
    return {"energy_" + typeName(srcType), srcType, draw};
}

Variant pyrDownVariant(int srcType, oclfeat::PyramidConvention convention)
{
    const bool arm = convention == oclfeat::PYR_ARM_COMPUTE;
    const auto draw = [=](RNG& rng, Size size, Anchors anchors) {
        const Size half((size.width + 1) / 2, (size.height + 1) / 2);
        Size asked;
        if (anchors == Anchors::Any && oneIn(rng, 2))
            asked = arm ? half : Size{randomHalf(rng, size.width), randomHalf(rng, size.height)};
        const int border = randomBorder(rng);
        Call call = neighbourhoodCall(srcType, asked.empty() ? half : asked, BORDER_ISOLATED);
        call.description = text("pyrDown: dstsize ", asked, ", border ", border);
        call.run = [=](InputArray src, InputArray, OutputArray dst) {
            oclfeat::pyrDown(src, dst, asked, border, convention);
        };
        call.define = [=](const Mat& src, const Mat&) {
            return reference::pyrDown(src, asked, border, convention);
        };
        if (!arm && withoutIsolation(border) != BORDER_CONSTANT)
            call.stock = [=](const Mat& src, Mat& dst) {
                cv::pyrDown(src, dst, asked, withoutIsolation(border));
            };
        return call;
    };
    return {text(arm ? "pyrDownArm_" : "pyrDown_", typeName(srcType)), srcType, draw};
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
    const auto draw = [=](RNG& rng, Size size, Anchors anchors) {
        const double k = pick(rng, {0.04, 0.2, 0.0});
        const Point anchor = randomAnchor(rng, block, anchors);
        const int border = randomBorder(rng);
        Call call = neighbourhoodCall(CV_32FC1, size, border);
        call.description =
            text("cornerHarrisFromGradients: k ", k, ", anchor ", anchor, ", border ", border);
        call.run = [=](InputArray dx, InputArray dy, OutputArray dst) {
            oclfeat::cornerHarrisFromGradients(dx, dy, dst, block, k, anchor, border);
        };
        call.define = [=](const Mat& dx, const Mat& dy) {
            return reference::harrisFromGradients(dx, dy, block, k, anchor, border);
        };
        return call;
    };
    return {text("gradients_", sizeName(block), "_", typeName(srcType)), srcType, draw};
}

Variant fastScoreVariant(int srcType, int arcLength)
{
    const auto draw = [=](RNG& rng, Size size, Anchors) {
        const int threshold = pick(rng, {0, 1, 20, 255, rng.uniform(0, 60), rng.uniform(0, 256)}) *
                              (srcType == CV_8UC1 ? 1 : 257);
        Call call = neighbourhoodCall(srcType, size, BORDER_ISOLATED);
        call.description = text("fastScore: threshold ", threshold);
        call.run = [=](InputArray src, InputArray, OutputArray dst) {
            oclfeat::fastScore(src, dst, threshold, arcLength);
        };
        call.define = [=](const Mat& src, const Mat&) {
            return reference::Answer{Mat_<double>(reference::fastScore(src, threshold, arcLength)),
                                     0};
        };
        return call;
    };
    return {text("fastScore_arc", arcLength, "_", typeName(srcType)), srcType, draw};
}

} // namespace opencv_test
