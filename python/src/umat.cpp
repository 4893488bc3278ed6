// SPDX-License-Identifier: Apache-2.0
// Images on the device, and the ways there and back.
#include "cv2.hpp"
#include "define.hpp"
#include "module.hpp"
#include "pool.hpp"

#include <opencv2/oclfeat/backend.hpp>
#include <opencv2/oclfeat/limits.hpp>

namespace binding {
namespace {

using cv::Mat;
using cv::UMat;

/// Whatever an argument of another function can be. Lists keep their numbers' type.
struct Uploaded : Input {
    static constexpr auto NAME = Numbers::NAME;
    explicit Uploaded(const Argument& given)
        : Input(given, isListOrTuple(given.value) ? Content::NUMBERS : Content::MASK, false)
    {
    }
};

struct OnDevice : Output {
    static constexpr auto NAME = const_name("UMat");
    explicit OnDevice(const Argument& given) : Output(given, LIST, true)
    {
        if (!given.value.is_none() && !holdsUMat(given.value))
            given.refuse("an oclfeat.UMat or None");
    }
};

struct OnHost : Output {
    static constexpr auto NAME = const_name("_Array");
    explicit OnHost(const Argument& given) : Output(given, LIST, false)
    {
        if (holdsUMat(given.value))
            given.refuse("a NumPy array or None");
    }
};

struct Depth {
    int value;
};

/// Unlike copyTo, this keeps the shape of an empty list.
void copy(cv::InputArray from, cv::OutputArray to)
{
    if (from.size() == cv::Size())
        to.release();
    else if (from.empty())
        to.create(from.size(), from.type());
    else if (from.isMat() && !from.isContinuous()) // Drivers gather rows slowly.
        from.getMat().clone().copyTo(to);
    else
        from.copyTo(to);
}

void upload(const Uploaded& src, OnDevice& dst)
{
    poolResults();
    copy(src, dst);
}

UMat allocate(int rows, int cols, Type type)
{
    constexpr int longest = cv::oclfeat::MAX_IMAGE_SIDE;
    if (std::min({rows, cols, type.value}) < 0 || std::max(rows, cols) > longest)
        CV_Error_(cv::Error::StsBadArg,
                  ("UMat: rows, cols and type are %d, %d and %d; give sides from 0 to %d, and a "
                   "type such as CV_8UC1",
                   rows, cols, type.value, longest));
    poolResults();
    return {rows, cols, type};
}

UMat crop(const UMat& parent, cv::Point rows, cv::Point cols)
{
    const auto fits = [](cv::Point range, int side) {
        return 0 <= range.x && range.x <= range.y && range.y <= side;
    };
    if (!fits(rows, parent.rows) || !fits(cols, parent.cols))
        CV_Error_(cv::Error::StsBadArg,
                  ("UMat: rows %d to %d and columns %d to %d; keep them inside the %dx%d parent",
                   rows.x, rows.y, cols.x, cols.y, parent.cols, parent.rows));
    return {parent, cv::Range(rows.x, rows.y), cv::Range(cols.x, cols.y)};
}

UMat cropToRectangle(const UMat& parent, const std::vector<int>& roi)
{
    if (roi.size() != 4)
        CV_Error(cv::Error::StsBadArg, "UMat: roi is not (x, y, width, height)");
    const auto range = [](int start, int length) {
        return cv::Point(start, cv::saturate_cast<int>(int64{start} + length));
    };
    return crop(parent, range(roi[1], roi[3]), range(roi[0], roi[2]));
}

Mat pinnedArray(const std::vector<int>& shape, Depth depth)
{
    const int channels = shape.size() == 3 ? shape[2] : 1;
    if ((shape.size() != 2 && shape.size() != 3) || channels < 1 || channels > CV_CN_MAX)
        CV_Error_(cv::Error::StsBadArg,
                  ("pinnedArray: shape is not (rows, columns) or (rows, columns, channels), with 1 "
                   "to %d channels",
                   CV_CN_MAX));
    return cv::oclfeat::pinnedMat({shape[1], shape[0]}, CV_MAKETYPE(depth.value, channels));
}

} // namespace

template <>
struct Convert<Depth> {
    static constexpr auto NAME = const_name("numpy.typing.DTypeLike");
    static Depth from(const Argument& given) { return {depthOf(given)}; }
};

void bindUMat(nb::module_& module)
{
    nb::class_<UMat> type(module, "UMat",
                          "An image or a list on the OpenCL device. A call that is given one runs "
                          "there, and returns its images as such without waiting.");
    defineConstructor(
        type, [] { return allocate(0, 0, {CV_8UC1}); }, "An empty one, for a result.");
    defineConstructor(
        type,
        [](const Uploaded& src) {
            UMat made = allocate(0, 0, {CV_8UC1});
            copy(src, made);
            return made;
        },
        "A copy of the array, as from upload().", "src"_a);
    defineConstructor(
        type,
        [](Deciding<int> rows, int cols, Type code) { return allocate(rows.value, cols, code); },
        "One whose pixels are not initialised.", "rows"_a, "cols"_a, "type"_a);
    defineConstructor(type, &crop,
                      "A view of the rows and columns from start up to stop. Filters read its "
                      "parent's pixels around it.",
                      "m"_a, "rowRange"_a, "colRange"_a);
    defineConstructor(type, &cropToRectangle, "The same for (x, y, width, height).", "m"_a,
                      "roi"_a);
    defineMethod(
        type, "get", [](const UMat& self, OnHost& dst) { copy(self, dst); },
        "Waits, and gives the pixels as an array; None for a result that is None on the CPU.\n\n"
        "A dst of the right shape and type is filled, fastest if it is pinned.",
        optional("dst"));
    type.def_prop_ro(
        "shape", [](const UMat& self) { return shapeOf(self.size(), self.type()); },
        nb::sig("def shape(self, /) -> tuple[int, ...]"), "That of the array from get().");
    type.def_prop_ro(
        "dtype", [](const UMat& self) { return dtypeOf(self.type()); },
        nb::sig("def dtype(self, /) -> numpy.dtype[typing.Any]"), "That of the array from get().");
    type.def("__repr__", [](const UMat& self) {
        return nb::str("<oclfeat.UMat of {} with shape {}>")
            .format(dtypeOf(self.type()), shapeOf(self.size(), self.type()));
    });

    define(
        module, "upload", &upload,
        "Copies an array to the device. It may be overwritten as soon as this returns.\n\n"
        "Without a device the result stays in host memory, and calls on it fall back to the CPU.",
        "src"_a, optional("dst"));
    define(module, "pinnedArray", &pinnedArray,
           "An uninitialised array in page-locked memory, which moves to and from the device at "
           "the bus's speed.\n\nMaking one is slow, so make it once and put each frame straight "
           "into it. Without a device it is an ordinary array.",
           "shape"_a, "dtype"_a = "uint8");
    define(
        module, "pinnedMat",
        [](cv::Size size, Type code) { return cv::oclfeat::pinnedMat(size, code); },
        "pinnedArray for (width, height) and a type such as CV_8UC3.", "size"_a, "type"_a);
}

} // namespace binding
