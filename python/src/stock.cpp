// SPDX-License-Identifier: Apache-2.0
// OpenCV's own functions, for this package's UMat.
#include "call/fork.hpp"
#include "cv2.hpp"
#include "define.hpp"
#include "module.hpp"

#include <opencv2/imgproc.hpp>

namespace binding {

struct Extremes {
    double least;
    double most;
    cv::Point leastAt;
    cv::Point mostAt;
};

template <>
struct Convert<Extremes> {
    static constexpr auto NAME =
        const_name("tuple[float, float, tuple[int, int], tuple[int, int]]");
    static nb::object to(const Extremes& found)
    {
        return nb::make_tuple(found.least, found.most, Convert<cv::Point>::to(found.leastAt),
                              Convert<cv::Point>::to(found.mostAt));
    }
};

namespace {

using cv::Point;
using cv::Size;

/// An argument of OpenCV's, which knows nothing of a fork. It would also let the device read an
/// array where it lies, past the end of a slice, so beside a UMat an array is uploaded.
template <typename Base>
struct Stock : Base {
    explicit Stock(const Argument& given) : Base(given)
    {
        oclfeat::prepareThreads();
        if (!given.hasUMat)
            return;
        oclfeat::checkDriverNotLost();
        if (static_cast<cv::_InputArray>(*this).dims() > 2)
            given.refuseValue("is a stack; give one image");
        if (!isScalar(given.value))
            this->upload();
    }
};

using Source = Stock<Image>;
using Map = Stock<AnyImage>;
using Where = Stock<Mask>;

/// As in cv2's arithmetic, a lone number is for every channel, and a short tuple ends in zeros.
nb::object asOperand(const Argument& given)
{
    if (!isNumber(given.value) && !isScalar(given.value))
        return nb::borrow(given.value);
    const cv::Scalar each = isNumber(given.value) ? cv::Scalar::all(realOf(given))
                                                  : Convert<Fill>::from(given).value_or(0);
    return nb::make_tuple(each[0], each[1], each[2], each[3]);
}

struct Operand : Source {
    static constexpr auto NAME = const_name("_Image | float | tuple[float, ...]");
    explicit Operand(const Argument& given) : Source(given.with(asOperand(given))) {}
};

/// A mask or BORDER_TRANSPARENT keeps some of its pixels, so as in cv2 no copy may stand in for it.
struct Target : NewImage {
    explicit Target(const Argument& given) : NewImage(given)
    {
        if (!given.value.is_none() && !isDirect())
            given.refuse("a writable array with packed rows, an oclfeat.UMat or None");
    }
};

auto linear(const char* name)
{
    return defaulted(name, "INTER_LINEAR", cv::INTER_LINEAR);
}

auto constantBorder(const char* name)
{
    return defaulted(name, "BORDER_CONSTANT", cv::BORDER_CONSTANT);
}

void bindGeometry(nb::module_& module)
{
    define(
        module, "resize",
        [](Source& src, Size size, Target& dst, double fx, double fy, int interpolation) {
            cv::resize(src, dst, size, fx, fy, interpolation);
        },
        "Scales to dsize, or by fx and fy if that is None.", "src"_a, "dsize"_a, optional("dst"),
        "fx"_a = 0, "fy"_a = 0, linear("interpolation"));
    define(
        module, "pyrUp",
        [](Source& src, Target& dst, Size size, int border) { cv::pyrUp(src, dst, size, border); },
        "Doubles an image's sides, and blurs it.", "src"_a, optional("dst"), optional("dstsize"),
        border());
    define(
        module, "remap",
        [](Source& src, Map& first, Map& second, int interpolation, Target& dst, int border,
           const Fill& value, int /*hint*/) {
            cv::remap(src, dst, first, second, interpolation, border, value.value_or(0));
        },
        "Takes each pixel from where the maps say. Upload maps that serve many calls.", "src"_a,
        "map1"_a, "map2"_a, "interpolation"_a, optional("dst"), constantBorder("borderMode"),
        optional("borderValue"), "hint"_a = 0);
    const auto defineWarp = [&module](const char* name, auto warp, const char* doc) {
        define(
            module, name,
            [warp](Source& src, Numbers& matrix, Size size, Target& dst, int flags, int border,
                   const Fill& value, int /*hint*/) {
                warp(src, dst, matrix, size, flags, border, value.value_or(0));
            },
            doc, "src"_a, "M"_a, "dsize"_a, optional("dst"), linear("flags"),
            constantBorder("borderMode"), optional("borderValue"), "hint"_a = 0);
    };
    defineWarp(
        "warpAffine", [](auto&&... arguments) { cv::warpAffine(arguments...); },
        "Moves the pixels by a matrix of 2x3.");
    defineWarp(
        "warpPerspective", [](auto&&... arguments) { cv::warpPerspective(arguments...); },
        "Moves the pixels by a homography.");
}

void bindArithmetic(nb::module_& module)
{
    const auto dtype = "dtype"_a = -1;
    define(
        module, "add",
        [](Operand& a, Operand& b, Target& dst, Where& mask, Type type) {
            cv::add(a, b, dst, mask, type);
        },
        "src1 + src2, saturated.", "src1"_a, "src2"_a, optional("dst"), optional("mask"), dtype);
    define(
        module, "subtract",
        [](Operand& a, Operand& b, Target& dst, Where& mask, Type type) {
            cv::subtract(a, b, dst, mask, type);
        },
        "src1 - src2, saturated.", "src1"_a, "src2"_a, optional("dst"), optional("mask"), dtype);
    define(
        module, "absdiff", [](Operand& a, Operand& b, Target& dst) { cv::absdiff(a, b, dst); },
        "abs(src1 - src2), saturated.", "src1"_a, "src2"_a, optional("dst"));
    define(
        module, "multiply",
        [](Operand& a, Operand& b, Target& dst, double scale, Type type) {
            cv::multiply(a, b, dst, scale, type);
        },
        "src1 * src2 * scale, saturated.", "src1"_a, "src2"_a, optional("dst"), "scale"_a = 1,
        dtype);
    define(
        module, "addWeighted",
        [](Operand& a, double alpha, Operand& b, double beta, double gamma, Target& dst,
           Type type) { cv::addWeighted(a, alpha, b, beta, gamma, dst, type); },
        "src1 * alpha + src2 * beta + gamma, saturated.", "src1"_a, "alpha"_a, "src2"_a, "beta"_a,
        "gamma"_a, optional("dst"), dtype);
    define(
        module, "convertScaleAbs",
        [](Source& src, Target& dst, double alpha, double beta) {
            cv::convertScaleAbs(src, dst, alpha, beta);
        },
        "abs(src * alpha + beta), saturated to uint8.", "src"_a, optional("dst"), "alpha"_a = 1,
        "beta"_a = 0);
}

void bindPixels(nb::module_& module)
{
    define(
        module, "cvtColor",
        [](Source& src, int code, Target& dst, int channels, int /*hint*/) {
            cv::cvtColor(src, dst, code, channels);
        },
        "Converts between colour spaces, by any of cv2's codes.", "src"_a, "code"_a,
        optional("dst"), "dstCn"_a = 0, "hint"_a = 0);
    define(
        module, "threshold",
        [](Source& src, double level, double most, int type, Target& dst) {
            return cv::threshold(src, dst, level, most, type);
        },
        "The threshold that was used, and the result.", "src"_a, "thresh"_a, "maxval"_a, "type"_a,
        optional("dst"));
    const auto defineMorphology = [&module](const char* name, auto* apply, const char* doc) {
        define(
            module, name,
            [apply](Source& src, Mask& kernel, Target& dst, Point anchor, int iterations,
                    int border, const Fill& value) {
                apply(src, dst, kernel, anchor, iterations, border,
                      value.value_or(cv::morphologyDefaultBorderValue()));
            },
            doc, "src"_a, "kernel"_a, optional("dst"), anchor(), "iterations"_a = 1,
            constantBorder("borderType"), optional("borderValue"));
    };
    defineMorphology("dilate", &cv::dilate, "The largest pixel under the kernel; None is 3x3.");
    defineMorphology("erode", &cv::erode, "The smallest pixel under the kernel; None is 3x3.");
}

void bindStatistics(nb::module_& module)
{
    define(
        module, "meanStdDev",
        [](Source& src, NewImage& mean, NewImage& deviation, Where& mask) {
            cv::meanStdDev(src, mean, deviation, mask);
        },
        "Waits, and gives the mean and the standard deviation, with a row for each channel.",
        "src"_a, optional("mean"), optional("stddev"), optional("mask"));
    define(
        module, "minMaxLoc",
        [](Map& src, Where& mask) {
            Extremes found{};
            cv::minMaxLoc(src, &found.least, &found.most, &found.leastAt, &found.mostAt, mask);
            return found;
        },
        "Waits, and gives the least and the greatest pixel, and the (x, y) of each.", "src"_a,
        optional("mask"));
}

} // namespace

void bindStock(nb::module_& module)
{
    nb::module_ stock = module.def_submodule("_stock");
    nb::delattr(module, "_stock"); // Only oclfeat/stock.py imports it, and it has its own stubs.
    bindStockConstants(stock);
    bindGeometry(stock);
    bindArithmetic(stock);
    bindPixels(stock);
    bindStatistics(stock);
}

} // namespace binding
