// SPDX-License-Identifier: Apache-2.0
// The operations that give images: filters, responses, pyramids and equalisation.
#include "catalogue.hpp"

namespace catalogue {

using namespace cv;

namespace {

std::string denseFamily(int side, int depth)
{
    if (side <= 5)
        return depth >= CV_32F ? "denseSmall" : "denseBytes";
    return side <= 11 ? "denseMedium" : "denseLarge";
}

std::string separableFamily(int taps)
{
    return taps <= 11 ? "separableSmall" : taps <= 17 ? "separableLarge" : "oneColumn";
}

std::string responseFamily(int block)
{
    return block <= 4 ? "responseSmall" : "responseLarge";
}

//! Stock's functions are given whole images, and some refuse this flag.
int plain(int border)
{
    return border & ~BORDER_ISOLATED;
}

//! An operation whose results each come from a window of the source.
Operation windowed(const std::string& name, int type, int ddepth, int border)
{
    Operation op = entry(name, type, Exactness::none, "");
    op.dstType = ddepth < 0 ? type : CV_MAKETYPE(ddepth, CV_MAT_CN(type));
    op.readsParent = border == plain(border);
    op.arguments = text("ddepth ", ddepth, ", border ", border);
    return op;
}

//! A linear filter that is defined by this kernel. It keeps `stock` if OpenCV takes the arguments.
Operation linear(Operation op, const Mat& kernel, Point anchor, double delta, int border,
                 const Function& stock)
{
    op.arguments += text(", anchor ", anchor, ", delta ", delta);
    op.define = [=](const Inputs& in) {
        return reference::correlate(in.src, kernel, anchor, delta, border);
    };
    const int from = CV_MAT_DEPTH(op.type);
    const int to = CV_MAT_DEPTH(op.dstType);
    const bool widens = from == CV_8U || (to == CV_32F && from != CV_64F);
    const auto isRare = [](int depth) { return depth == CV_8S || depth == CV_32S; };
    if (plain(border) != BORDER_WRAP && (from == to || widens) && !isRare(from) && !isRare(to))
        op.stock = stock;
    return op;
}

//! Sobel's or Laplace's. With whole weights, those of bytes are exact.
Operation derivative(const char* name, int type, int ddepth, int ksize, double scale, int border)
{
    Operation op = windowed(text(name, ksize), type, ddepth, border);
    const int depth = CV_MAT_DEPTH(op.dstType);
    op.name += "-" + typeName(depth);
    op.arguments += text(", scale ", scale);
    op.family = ksize <= 3 ? denseFamily(3, depth) : separableFamily(ksize);
    op.exactness = CV_MAT_DEPTH(type) == CV_8U && scale == 1 ? Exactness::all : Exactness::none;
    return op;
}

} // namespace

Operation make::convolve(int type, int ddepth, const Mat& kernel, Point anchor, double delta,
                         int border)
{
    Operation op = windowed(text("convolve", kernel.cols), type, ddepth, border);
    op.family = denseFamily(kernel.cols, CV_MAT_DEPTH(op.dstType));
    op.multiplyAdds = kernel.size().area() * CV_MAT_CN(type);
    op.weights = kernel;
    op.ours = [=](const Arguments& a) {
        oclfeat::convolve(a.src, a.dst, ddepth, kernel, anchor, delta, border);
    };
    const Mat_<float> floats = kernel;
    return linear(op, kernel, anchor, delta, border, [=](const Arguments& a) {
        filter2D(a.src, a.dst, ddepth, floats, anchor, delta, plain(border));
    });
}

Operation make::sepFilter2D(int type, int ddepth, const Mat& across, const Mat& down, Point anchor,
                            double delta, int border)
{
    Operation op = windowed("sepFilter2D", type, ddepth, border);
    op.ours = [=](const Arguments& a) {
        oclfeat::sepFilter2D(a.src, a.dst, ddepth, across, down, anchor, delta, border);
    };
    const Mat kernel = Mat_<double>(down) * Mat_<double>(across.reshape(1, 1));
    return linear(op, kernel, anchor, delta, border, [=](const Arguments& a) {
        cv::sepFilter2D(a.src, a.dst, ddepth, across, down, anchor, delta, plain(border));
    });
}

Operation make::sobel(int type, int ddepth, int ksize, int dx, int dy, double scale, double delta,
                      int border)
{
    Operation op = derivative("sobel", type, ddepth, ksize, scale, border);
    op.arguments += text(", dx ", dx, ", dy ", dy);
    op.ours = [=](const Arguments& a) {
        oclfeat::Sobel(a.src, a.dst, ddepth, dx, dy, ksize, scale, delta, border);
    };
    const Mat kernel = reference::sobelKernel(dx, dy, ksize) * scale;
    return linear(op, kernel, {-1, -1}, delta, border, [=](const Arguments& a) {
        Sobel(a.src, a.dst, ddepth, dx, dy, ksize, scale, delta, plain(border));
    });
}

Operation make::laplacian(int type, int ddepth, int ksize, double scale, double delta, int border)
{
    Operation op = derivative("laplacian", type, ddepth, ksize, scale, border);
    op.stockOnDevice = ksize >= 5 ? StockOnDevice::crashesOnPocl : StockOnDevice::runs;
    op.ours = [=](const Arguments& a) {
        oclfeat::laplacian(a.src, a.dst, ddepth, ksize, scale, delta, border);
    };
    const Mat kernel = reference::laplacianKernel(ksize) * scale;
    return linear(op, kernel, {-1, -1}, delta, border, [=](const Arguments& a) {
        Laplacian(a.src, a.dst, ddepth, ksize, scale, delta, plain(border));
    });
}

Operation make::laplacianOfGaussian(int type, double sigma, int ksize, int border)
{
    const int taps = ksize > 0 ? ksize : 2 * cvRound(4 * sigma) + 1;
    Operation op = windowed(text("log", taps), type, CV_32F, border);
    op.arguments += text(", sigma ", sigma, ", ksize ", ksize);
    op.family = separableFamily(taps);
    op.multiplyAdds = 4 * taps * CV_MAT_CN(type);
    op.ours = [=](const Arguments& a) {
        oclfeat::laplacianOfGaussian(a.src, a.dst, sigma, ksize, border);
    };
    op.define = [=](const Inputs& in) {
        return reference::correlate(in.src, reference::laplacianOfGaussianKernel(sigma, ksize),
                                    {-1, -1}, 0, border);
    };
    return op;
}

Operation make::gaussianBlur(int type, Size ksize, double sigma)
{
    const int taps = ksize.width;
    Operation op = windowed(text("gaussian", taps), type, -1, BORDER_DEFAULT);
    op.family = taps == 3 ? denseFamily(3, CV_MAT_DEPTH(type)) : separableFamily(taps);
    op.exactness = CV_MAT_DEPTH(type) == CV_8U ? Exactness::all : Exactness::none;
    op.ours = [=](const Arguments& a) { oclfeat::GaussianBlur(a.src, a.dst, ksize, sigma); };
    op.stock = [=](const Arguments& a) { GaussianBlur(a.src, a.dst, ksize, sigma); };
    return op;
}

Operation make::energy(int type, bool absolute)
{
    Operation op = entry("energy", type, Exactness::none, "energy");
    op.arguments = text("absolute ", absolute);
    op.dstType = CV_32FC1;
    op.multiplyAdds = 9 * 9;
    op.ours = [=](const Arguments& a) { oclfeat::laplacianEnergy(a.src, a.dst, absolute); };
    op.define = [=](const Inputs& in) { return reference::laplacianEnergy(in.src, absolute); };
    return op;
}

Operation make::response(int type, int block, int ksize, reference::Measure measure, int border)
{
    Operation op =
        windowed(text(measure.harris ? "harris" : "minEigen", block), type, CV_32F, border);
    op.arguments += text(", ksize ", ksize, ", k ", measure.k);
    op.family = responseFamily(block);
    op.exactness = type == CV_8UC1 ? Exactness::ourPaths : Exactness::none;
    const auto calling = [=](auto harris, auto minEigen, int borderType) -> Function {
        return [=](const Arguments& a) {
            if (measure.harris)
                harris(a.src, a.dst, block, ksize, measure.k, borderType);
            else
                minEigen(a.src, a.dst, block, ksize, borderType);
        };
    };
    op.ours = calling(oclfeat::cornerHarris, oclfeat::cornerMinEigenVal, border);
    if (type != CV_16UC1 && plain(border) != BORDER_WRAP)
        op.stock = calling(cornerHarris, cornerMinEigenVal, plain(border));
    op.define = [=](const Inputs& in) {
        return reference::cornerResponse(in.src, block, ksize, measure, border);
    };
    return op;
}

Operation make::harrisFromGradients(int type, Size block, double k, Point anchor, int border)
{
    Operation op = windowed(text("fromGradients", block.width), type, CV_32F, border);
    op.arguments += text(", k ", k, ", anchor ", anchor);
    op.family = responseFamily(block.width);
    op.second = Second::otherView; // The time does not depend on the values.
    op.ours = [=](const Arguments& a) {
        oclfeat::cornerHarrisFromGradients(a.src, a.second, a.dst, block, k, anchor, border);
    };
    op.define = [=](const Inputs& in) {
        return reference::harrisFromGradients(in.src, in.second, block, k, anchor, border);
    };
    return op;
}

Operation make::pyrDown(int type, int border, Size dstSize, oclfeat::PyramidConvention convention)
{
    const bool isInteger = CV_MAT_DEPTH(type) < CV_32F;
    Operation op = entry("pyrDown", type, isInteger ? Exactness::all : Exactness::none, "pyrDown");
    op.arguments = text("dstsize ", dstSize, ", border ", border);
    op.dstType = type;
    op.dstSizeFor = [=](Size size) { return dstSize.empty() ? (size + Size(1, 1)) / 2 : dstSize; };
    op.ours = [=](const Arguments& a) {
        oclfeat::pyrDown(a.src, a.dst, dstSize, border, convention);
    };
    if (convention == oclfeat::PYR_OPENCV && plain(border) != BORDER_CONSTANT)
        op.stock = [=](const Arguments& a) { cv::pyrDown(a.src, a.dst, dstSize, plain(border)); };
    op.define = [=](const Inputs& in) {
        return reference::pyrDown(in.src, dstSize, border, convention);
    };
    return op;
}

Operation make::equalizeHist()
{
    Operation op = entry("equalizeHist", CV_8UC1, Exactness::all, "");
    op.dstType = CV_8UC1;
    op.ours = [](const Arguments& a) { oclfeat::equalizeHist(a.src, a.dst); };
    op.stock = [](const Arguments& a) { cv::equalizeHist(a.src, a.dst); };
    return op;
}

Operation make::clahe(double clipLimit, Size tiles)
{
    Operation op = entry("CLAHE", CV_8UC1, Exactness::all, "");
    op.arguments = text("clipLimit ", clipLimit, ", tiles ", tiles);
    op.dstType = CV_8UC1;
    op.ours = [=](const Arguments& a) {
        a.state.kept([&] { return oclfeat::createCLAHE(clipLimit, tiles); }).apply(a.src, a.dst);
    };
    op.stock = [stock = createCLAHE(clipLimit, tiles)](const Arguments& a) {
        stock->apply(a.src, a.dst);
    };
    return op;
}

namespace {

//! Replicating is the only border that NPP's filter has.
Operation dense(int side, int type, int border = BORDER_REPLICATE)
{
    return make::convolve(type, -1, positiveWeights({side, side}), {-1, -1}, 0, border);
}

Operation separable(int taps, int type)
{
    const Mat line = positiveWeights({1, taps});
    Operation op = make::convolve(type, -1, line * line.t());
    op.name = text("separable", taps, "/", typeName(type));
    op.family = separableFamily(taps);
    op.multiplyAdds = 2 * taps * CV_MAT_CN(type);
    op.stock = [=](const Arguments& a) { sepFilter2D(a.src, a.dst, -1, line, line); };
    return op;
}

Operation oneRow(int taps)
{
    Operation op = make::convolve(CV_32FC1, -1, positiveWeights({taps, 1}));
    op.name = text("row", taps, "/32F");
    op.family = "oneRow";
    return op;
}

//! OpenCV has no such function: its users blur and then take a Laplacian, an approximation.
Operation logBesideBlur(double sigma, int type)
{
    Operation op = make::laplacianOfGaussian(type, sigma);
    const Mat gaussian = getGaussianKernel(2 * cvRound(4 * sigma) + 1, sigma, CV_32F);
    op.stock = [=](const Arguments& a) {
        auto& [onHost, onDevice] = a.state.kept([] { return makePtr<std::pair<Mat, UMat>>(); });
        const _InputOutputArray blurred = a.dst.isUMat() ? _InputOutputArray(onDevice) : onHost;
        sepFilter2D(a.src, blurred, CV_32F, gaussian, gaussian);
        Laplacian(blurred, a.dst, CV_32F);
    };
    return op;
}

Operation blur(int type, int taps)
{
    return make::gaussianBlur(type, {taps, taps}, 2 * taps / 7.0);
}

//! With a sigma of 0 the weights are small whole numbers.
Operation binomialBlur()
{
    Operation op = make::gaussianBlur(CV_8UC1, {5, 5}, 0);
    op.name = "binomial5/8U";
    return op;
}

Operation sharpen()
{
    Operation op = make::convolve(CV_8UC1, -1, Mat(Matx33f(0, -1, 0, -1, 5, -1, 0, -1, 0)));
    op.name = "sharpen3/8U";
    op.exactness = Exactness::all;
    return op;
}

Operation harris(int block, int type = CV_8UC1, int border = BORDER_DEFAULT)
{
    return make::response(type, block, 3, {true, 0.04}, border);
}

Operation minEigen(int block, int ksize = 3)
{
    return make::response(CV_8UC1, block, ksize, {false, 0});
}

//! Level 0 is the source itself, so it is not left among the results.
Operation pyramid(int levels)
{
    Operation op = entry(text("pyramid", levels), CV_8UC1, Exactness::all, "pyrDown");
    op.outputs = levels;
    op.ours = [=](const Arguments& a) {
        oclfeat::buildPyramid(a.src, a.dst, levels - 1);
        itemOf(a.dst, 0).release();
    };
    op.stock = [=](const Arguments& a) {
        buildPyramid(a.src, a.dst, levels - 1);
        itemOf(a.dst, 0).release();
    };
    op.define = [=](const Inputs& in) {
        Results results(levels - 1);
        for (int i = 0; i < levels - 1; ++i)
            reference::pyrDown(i == 0 ? in.src : results[i - 1], {}, BORDER_DEFAULT,
                               oclfeat::PYR_OPENCV)
                .value.convertTo(results[i], CV_8U);
        return reference::Answer{numbersOf(results), 0};
    };
    return op;
}

} // namespace

void addImageOperations(Table& table)
{
    using make::energy;
    using make::laplacian;
    using make::sobel;

    table.add("targets",
              {dense(3, CV_32FC1), dense(5, CV_32FC1), dense(9, CV_32FC1), dense(17, CV_32FC1),
               harris(3), logBesideBlur(1, CV_8UC1), energy(CV_8UC3),
               costing(make::pyrDown(CV_8UC1), {0, 1, 0, 0}), pyramid(5)});
    table.add("histograms", {checked(costing(make::equalizeHist(), {0, 2, 0, 0})),
                             costing(make::clahe(3, {8, 8}), {0, 2, 0, 0})});
    table.add("smoothing", {blur(CV_8UC1, 3), blur(CV_8UC1, 5), blur(CV_8UC1, 7), blur(CV_8UC3, 7),
                            blur(CV_32FC1, 7), binomialBlur(), sharpen(), sobel(CV_8UC1, CV_16S, 3),
                            sobel(CV_8UC1, CV_32F, 3), sobel(CV_32FC1, CV_32F, 3),
                            sobel(CV_8UC1, CV_16S, 5), laplacian(CV_8UC1, CV_64F, 1),
                            laplacian(CV_32FC1, CV_32F, 1), laplacian(CV_32FC1, CV_32F, 5)});

    for (const int type : {CV_8UC1, CV_16UC1, CV_16SC1, CV_8UC3, CV_8UC4, CV_32FC3, CV_32FC4})
        table.add("types", {dense(3, type), dense(5, type)});
    table.add("types",
              {dense(9, CV_8UC1), separable(9, CV_8UC1), dense(9, CV_8UC3), separable(9, CV_8UC3),
               logBesideBlur(1, CV_32FC1), logBesideBlur(1, CV_8UC3), energy(CV_8UC1),
               energy(CV_8UC4), energy(CV_16UC3), energy(CV_32FC1), harris(3, CV_16UC1),
               harris(3, CV_32FC1)});
    for (const int type : {CV_16UC1, CV_16SC1, CV_32FC1, CV_8UC3, CV_8UC4, CV_32FC3})
        table.add("types", {make::pyrDown(type)});

    for (const auto& [border, name] : {std::pair(BORDER_CONSTANT, "/constant"),
                                       {BORDER_REPLICATE, "/replicate"},
                                       {BORDER_REFLECT, "/reflect"},
                                       {BORDER_REFLECT_101, "/reflect101"},
                                       {BORDER_WRAP, "/wrap"}}) {
        std::vector<Operation> others; // Each operation's usual border is in `targets`.
        if (border != BORDER_REPLICATE)
            others.push_back(dense(5, CV_32FC1, border));
        if (border != BORDER_DEFAULT)
            others.insert(others.end(),
                          {harris(3, CV_8UC1, border), make::pyrDown(CV_8UC1, border)});
        for (Operation& op : others)
            op.name += name;
        table.add("borders", others);
    }

    table.add("windows",
              {dense(7, CV_32FC1), dense(31, CV_32FC1), dense(31, CV_8UC1), separable(9, CV_32FC1),
               separable(17, CV_32FC1), separable(31, CV_32FC1), separable(63, CV_32FC1),
               oneRow(31), logBesideBlur(2, CV_8UC1), logBesideBlur(4, CV_8UC1)});
    for (const int ksize : {1, 3, 5})
        table.add("windows",
                  {laplacian(CV_8UC1, CV_16S, ksize), laplacian(CV_8UC1, CV_32F, ksize)});
    table.add("windows",
              {harris(2), harris(4), harris(5), harris(6), harris(7), harris(15), harris(31),
               minEigen(3), minEigen(7), make::harrisFromGradients(CV_32FC1, {3, 3})});

    for (const Operation& op :
         {dense(3, CV_32FC1), dense(9, CV_32FC1), dense(3, CV_8UC1), harris(3),
          logBesideBlur(1, CV_8UC1), energy(CV_8UC3), make::pyrDown(CV_8UC1)})
        table.add("layouts", misaligned(op));

    table.add("tests", {checked(pyramid(4)), checked(make::clahe(3, {2, 1}))});
    table.add("answers", {minEigen(3, 5), minEigen(7, 5), minEigen(15, 5)});
}

} // namespace catalogue
