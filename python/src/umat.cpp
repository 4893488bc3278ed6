// SPDX-License-Identifier: Apache-2.0
// Images on the device, and the ways there and back.
#include "call/fork.hpp"
#include "cv2.hpp"
#include "define.hpp"
#include "module.hpp"

#include <opencv2/oclfeat/limits.hpp>

namespace binding {

struct Depth {
    int value;
};

template <>
struct Convert<Depth> : Defaultable {
    static constexpr auto NAME = const_name("numpy.typing.DTypeLike");
    static Depth from(const Argument& given) { return {depthOf(given)}; }
};

template <>
struct Convert<cv::Rect> {
    static constexpr auto NAME = Convert<cv::Point>::NAME;
    static bool claims(nb::handle value) { return nb::len(value) == 4; }
    static cv::Rect from(const Argument& given)
    {
        const nb::tuple items = given.parts(4, "(x, y, width, height)");
        return {partOf<int>(given, items, 0), partOf<int>(given, items, 1),
                partOf<int>(given, items, 2), partOf<int>(given, items, 3)};
    }
};

template <>
struct Convert<cv::Range> {
    static constexpr auto NAME = Convert<cv::Point>::NAME;
    static bool isAll(nb::handle value)
    {
        return value.is_none() || (isSequence(value) && nb::len(value) == 0);
    }
    static bool claims(nb::handle value)
    {
        return isAll(value) || !PySequence_Check(nb::object(value[0]).ptr());
    }
    static cv::Range from(const Argument& given)
    {
        if (isAll(given.value))
            return cv::Range::all();
        const cv::Point ends = Convert<cv::Point>::from(given);
        return {ends.x, ends.y};
    }
};

namespace {

using cv::Mat;
using cv::UMat;

/// Whatever an argument of another function can be. Lists keep their numbers' type.
struct Uploaded : Input {
    static constexpr auto NAME = Numbers::NAME;
    explicit Uploaded(const Argument& given)
        : Input(given, isListOrTuple(given.value) ? Content::NUMBERS : Content::MASK,
                SINGLE_OR_STACK)
    {
    }
    static bool claims(nb::handle value) { return isArray(value) || !PyIndex_Check(value.ptr()); }
};

struct OnDevice : Output {
    static constexpr auto NAME = const_name("UMat");
    explicit OnDevice(const Argument& given) : Output(given, LIST, true)
    {
        if (!given.value.is_none() && !nb::isinstance<UMat>(given.value))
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

/// Unlike copyTo, this keeps the shape of an empty list.
void copy(cv::InputArray from, cv::OutputArray to)
{
    oclfeat::checkDriverNotLost();
    if (extentOf(from) == cv::Size())
        to.release();
    else if (from.empty())
        oclfeat::createWith(extentOf(from), to, from.type());
    else if (to.dims() == 3 && !to.isContinuous()) // OpenCV's download ignores gaps between planes.
        from.getMat().copyTo(to);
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

UMat allocate(int rows, int cols, Type type, const Fill& fill = {})
{
    constexpr int longest = oclfeat::MAX_IMAGE_SIDE;
    if (std::min({rows, cols, type.value}) < 0 || std::max(rows, cols) > longest)
        CV_Error_(cv::Error::StsBadArg,
                  ("UMat: rows, cols and type are %d, %d and %d; give sides from 0 to %d, and a "
                   "type such as CV_8UC1",
                   rows, cols, type.value, longest));
    poolResults();
    UMat made(rows, cols, type);
    if (fill && !made.empty())
        made.setTo(*fill);
    return made;
}

UMat uploaded(const Uploaded& src)
{
    UMat made = allocate(0, 0, {CV_8UC1});
    copy(src, made);
    return made;
}

UMat crop(const Uploaded& m, cv::Range rows, cv::Range cols)
{
    const cv::_InputArray given = m;
    if (given.dims() > 2)
        CV_Error(cv::Error::StsBadArg, "UMat: m is a stack, which has no ROIs of rows and columns; "
                                       "slice its planes, or upload a "
                                       "slice of its array");
    UMat parent = given.isUMat() ? given.getUMat() : uploaded(m);
    const auto resolve = [](cv::Range& range, int side) {
        if (range == cv::Range::all())
            range = {0, side};
        return 0 <= range.start && range.start <= range.end && range.end <= side;
    };
    const bool rowsFit = resolve(rows, parent.rows);
    if (!resolve(cols, parent.cols) || !rowsFit)
        CV_Error_(cv::Error::StsBadArg,
                  ("UMat: rows %d to %d and columns %d to %d; keep them inside the %dx%d parent",
                   rows.start, rows.end, cols.start, cols.end, parent.cols, parent.rows));
    return {parent, rows, cols};
}

UMat cropToRectangle(const Uploaded& m, Deciding<cv::Rect> roi)
{
    const auto range = [](int start, int length) {
        return cv::Range(start, cv::saturate_cast<int>(int64{start} + length));
    };
    return crop(m, range(roi.value.y, roi.value.height), range(roi.value.x, roi.value.width));
}

UMat cropToRanges(const Uploaded& m, const std::vector<cv::Range>& ranges)
{
    if (ranges.size() != 2)
        CV_Error(cv::Error::StsBadArg, "UMat: ranges is not (rowRange, colRange)");
    return crop(m, ranges[0], ranges[1]);
}

Mat pinnedArray(const std::vector<int>& shape, Depth depth)
{
    const int channels = shape.size() > 2 ? shape.back() : 1;
    if (shape.size() < 2 || shape.size() > 4 || channels < 1 || channels > mostChannels())
        CV_Error_(cv::Error::StsBadArg,
                  ("pinnedArray: shape is not (rows, columns), (rows, columns, channels) or "
                   "(planes, rows, columns, channels), with 1 "
                   "to %d channels",
                   mostChannels()));
    const int type = CV_MAKETYPE(depth.value, channels);
    if (shape.size() < 4)
        return oclfeat::pinnedMat({shape[1], shape[0]}, type);
    const int64 rows = int64{shape[0]} * shape[1];
    if (std::min(shape[0], shape[1]) < 0 || rows > oclfeat::MAX_IMAGE_SIDE)
        CV_Error_(cv::Error::StsBadArg,
                  ("pinnedArray: shape has %d planes of %d rows; give 0 to %d rows in all",
                   shape[0], shape[1], oclfeat::MAX_IMAGE_SIDE));
    const Mat tall = oclfeat::pinnedMat({shape[2], static_cast<int>(rows)}, type);
    return tall.empty() ? Mat(3, shape.data(), type) : tall.reshape(0, 3, shape.data());
}

void bindConstructors(nb::class_<UMat>& type)
{
    const auto usage = "usageFlags"_a = 0;
    defineConstructor(
        type, [](const Deciding<Uploaded>& src) { return uploaded(src.value); },
        "A copy of the array, as from upload().", "src"_a);
    defineConstructor(
        type, [](int /*usage*/) { return allocate(0, 0, {CV_8UC1}); },
        "An empty one, for a result. usageFlags changes nothing.", usage);
    defineConstructor(
        type,
        [](Deciding<int> rows, int cols, Type code, const Fill& fill, int /*usage*/) {
            return allocate(rows.value, cols, code, fill);
        },
        "One whose pixels are s, or else are not initialised.", "rows"_a, "cols"_a, "type"_a,
        optional("s"), usage);
    defineConstructor(
        type,
        [](cv::Size size, Deciding<Type> code, const Fill& fill, int /*usage*/) {
            return allocate(size.height, size.width, code.value, fill);
        },
        "The same for (width, height).", "size"_a, "type"_a, optional("s"), usage);
    defineConstructor(
        type, &cropToRectangle,
        "A view of (x, y, width, height). Filters read its parent's pixels around it.", "m"_a,
        "roi"_a);
    defineConstructor(
        type,
        [](const Uploaded& m, Deciding<cv::Range> rows, cv::Range cols) {
            return crop(m, rows.value, cols);
        },
        "The same for the rows and columns from start up to stop. None is all of them.", "m"_a,
        optional("rowRange"), optional("colRange"));
    defineConstructor(type, &cropToRanges, "The same for (rowRange, colRange).", "m"_a, "ranges"_a);
}

} // namespace

void bindUMat(nb::module_& module)
{
    nb::class_<UMat> type(
        module, "UMat", nb::dynamic_attr(),
        "An image, a stack or a list on the OpenCL device. A call that is given one runs "
        "there, and returns its images as such without waiting.\n\nSlices are ROIs. Other indices, "
        "operators and NumPy's functions work on a copy from the device, and give arrays.");
    bindConstructors(type);
    defineMethod(
        type, "get", [](const UMat& self, OnHost& dst) { copy(self, dst); },
        "Waits, and gives the pixels as an array; None for a result that is None on the CPU.\n\n"
        "A dst of the right shape and type is filled, fastest if it is pinned.",
        optional("dst"));
    makeLikeArray(type);

    define(
        module, "upload", &upload,
        "Copies an array to the device. It may be overwritten as soon as this returns.\n\n"
        "One of shape (planes, rows, columns, channels) becomes a stack.\n"
        "Without a device the result stays in host memory, and calls on it fall back to the CPU.",
        "src"_a, optional("dst"));
    define(module, "pinnedArray", &pinnedArray,
           "An uninitialised array in page-locked memory, which moves to and from the device at "
           "the bus's speed.\n\nMaking one is slow, so make it once and put each frame straight "
           "into it. Without a device it is an ordinary array.",
           "shape"_a, "dtype"_a = "uint8");
    define(
        module, "pinnedMat",
        [](cv::Size size, Type code) { return oclfeat::pinnedMat(size, code); },
        "pinnedArray for (width, height) and a type such as CV_8UC3.", "size"_a, "type"_a);
}

} // namespace binding
