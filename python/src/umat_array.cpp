// SPDX-License-Identifier: Apache-2.0
// What makes a UMat behave like an array. Slices are ROIs, and NumPy does the rest on a copy.
#include "define.hpp"
#include "module.hpp"

namespace binding {
namespace {

using cv::Range;
using cv::UMat;

nb::module_ numpy()
{
    return nb::module_::import_("numpy");
}

nb::object download(nb::handle image)
{
    return image.attr("__array__")();
}

/// Whether a download of all of it costs little more than one of a row, as for a list of points.
bool isSmall(const UMat& image)
{
    constexpr size_t mostBytes = 1 << 20;
    return image.total() * image.elemSize() <= mostBytes;
}

/// Views of it are read-only too, so that a write which would not reach the device raises. A small
/// one is kept until any UMat is overwritten, so that a loop over its rows waits only once.
nb::object downloadToRead(nb::handle image)
{
    const nb::int_ writes(overwrittenUMats());
    auto kept = nb::borrow<nb::dict>(image.attr("__dict__"));
    if (kept.get("_writes", nb::none()).equal(writes))
        return kept["_array"];
    nb::object array = download(image);
    array.attr("flags").attr("writeable") = false;
    if (isSmall(nb::cast<const UMat&>(image))) {
        kept["_array"] = array;
        kept["_writes"] = writes;
    }
    return array;
}

void upload(nb::handle pixels, nb::handle image)
{
    nb::module_::import_("oclfeat").attr("upload")(pixels, image);
}

nb::object toArray(nb::handle self, nb::handle dtype, nb::handle mayCopy)
{
    if (!mayCopy.is_none() && !static_cast<bool>(nb::bool_(mayCopy)))
        Argument{mayCopy, "UMat.__array__", "copy"}.refuseValue(
            "is False, but pixels leave the device only as a copy; give None or True");
    nb::object pixels = self.attr("get")();
    if (pixels.is_none())
        pixels = numpy().attr("empty")(self.attr("shape"), self.attr("dtype"));
    return numpy().attr("asarray")(pixels, dtype);
}

nb::object everything()
{
    return nb::slice(nb::none(), nb::none(), nb::none());
}

/// An index as a list. Among slices alone, an ellipsis is spelled out.
nb::list itemsOf(nb::handle index, size_t axes)
{
    nb::list items(PyTuple_Check(index.ptr()) ? nb::borrow(index) : nb::make_tuple(index));
    size_t slices = 0;
    for (const nb::handle item : items)
        slices += nb::isinstance<nb::slice>(item) ? 1 : 0;
    if (slices + 1 != items.size() || slices > axes)
        return items;
    nb::list spelled;
    for (const nb::handle item : items) {
        const bool isEllipsis = item.is(nb::ellipsis());
        for (size_t i = 0; i < (isEllipsis ? axes - slices : 1); ++i)
            spelled.append(isEllipsis ? everything() : nb::borrow(item));
    }
    return spelled;
}

/// The rows and columns of an image, or the planes of a stack. An empty part keeps its shape.
UMat partOf(const UMat& whole, const std::array<Range, 2>& ranges)
{
    const auto [first, second] = ranges;
    const Extent all = extentOf(whole);
    const Extent part =
        all.isStack ? Extent(first.size(), all.size) : Extent(second.size(), first.size());
    if (part.pixels() > 0)
        return all.isStack ? whole({first, Range::all(), Range::all()}) : whole(first, second);
    UMat none;
    oclfeat::createWith(part, none, whole.type());
    return none;
}

/// An index, as the smallest ROI that its slices and integers allow and an index into that.
struct Selection {
    Selection(const UMat& whole, nb::handle index)
    {
        const auto shape = nb::borrow<nb::tuple>(shapeOf(extentOf(whole), whole.type()));
        ranges = {Range(0, nb::cast<int>(shape[0])), Range(0, nb::cast<int>(shape[1]))};
        const size_t cuttable = whole.dims == 3 ? 1 : 2;
        nb::list items = itemsOf(index, shape.size());
        size_t wholeAxes = 0;
        for (size_t axis = 0; axis < std::min(items.size(), shape.size()); ++axis) {
            const nb::object item = items[axis];
            const auto side = nb::cast<size_t>(shape[axis]);
            if (nb::isinstance<nb::slice>(item)) {
                const auto [start, stop, step, length] = nb::borrow<nb::slice>(item).compute(side);
                if (step == 1 && axis < cuttable) {
                    ranges.at(axis) = {static_cast<int>(start), static_cast<int>(start + length)};
                    items[axis] = everything();
                }
                wholeAxes += step == 1 && (axis < cuttable || length == side) ? 1 : 0;
            } else if (axis < cuttable && isNumber(item) && PyIndex_Check(item.ptr())) {
                const nb::int_ given(item);
                if (given < -nb::int_(side) || given >= nb::int_(side))
                    throw nb::index_error(nb::str("index {} is outside axis {} of size {}")
                                              .format(given, axis, side)
                                              .c_str());
                const int place = nb::cast<int>(given.attr("__mod__")(side));
                ranges.at(axis) = {place, place + 1};
                items[axis] = nb::int_(0);
            } else {
                break; // It may take any number of axes.
            }
        }
        within = nb::tuple(items);
        isAll = wholeAxes == items.size();
    }

    std::array<Range, 2> ranges; ///< Of the ROI.
    nb::tuple within;
    bool isAll; ///< Whether `within` takes all of the ROI, as it is.
};

nb::object getItem(nb::handle self, nb::handle index)
{
    const auto& whole = nb::cast<const UMat&>(self);
    const Selection chosen(whole, index);
    if (!chosen.isAll && isSmall(whole))
        return downloadToRead(self)[index];
    const nb::object roi = nb::cast(partOf(whole, chosen.ranges));
    return chosen.isAll ? roi : downloadToRead(roi)[chosen.within];
}

void setItem(const UMat& self, nb::handle index, nb::handle value)
{
    const Selection chosen(self, index);
    const UMat part = partOf(self, chosen.ranges);
    const nb::object roi = nb::cast(part);
    if (const UMat* given = nullptr; chosen.isAll && nb::try_cast(value, given) && given &&
                                     extentOf(*given) == extentOf(part) &&
                                     given->type() == part.type()) {
        upload(given->u == part.u ? value.attr("copy")() : nb::borrow(value), roi);
        return;
    }
    const nb::object pixels = download(roi);
    pixels[chosen.within] = value;
    upload(pixels, roi);
}

void bindIndexing(nb::class_<UMat>& type)
{
    type.def("__getitem__", &getItem, "index"_a.none(),
             nb::sig("def __getitem__(self, index: typing.Any, /) -> typing.Any"),
             "Slices of rows and columns, or of a stack's planes, give a ROI on the device.\n\n"
             "Any other index waits, and gives what it gives for the array.");
    type.def("__setitem__", &setItem, "index"_a.none(), "value"_a.none(),
             nb::sig("def __setitem__(self, index: typing.Any, value: typing.Any, /) -> None"),
             "As for an array. It waits, unless a ROI gets a UMat of its shape and type.");
    type.def(
        "__len__", [](nb::handle self) { return nb::cast<size_t>(self.attr("shape")[0]); },
        "The rows, or a stack's planes.");
    type.def(
        "__iter__", [](nb::handle self) { return nb::iter(downloadToRead(self)); },
        nb::sig("def __iter__(self) -> collections.abc.Iterator[_Array]"),
        "Waits, and gives the array's rows.");
    type.def(
        "__bool__", [](nb::handle self) { return static_cast<bool>(nb::bool_(download(self))); },
        "As for an array, which must have one element.");
}

void bindShape(nb::class_<UMat>& type)
{
    constexpr const char* doc = "That of the array from get().";
    const auto shape = [](const UMat& self) { return shapeOf(extentOf(self), self.type()); };
    type.def_prop_ro("shape", shape, nb::sig("def shape(self, /) -> tuple[int, ...]"), doc);
    type.def_prop_ro(
        "dtype", [](const UMat& self) { return dtypeOf(self.type()); },
        nb::sig("def dtype(self, /) -> numpy.dtype[typing.Any]"), doc);
    type.def_prop_ro(
        "ndim", [shape](const UMat& self) { return nb::len(shape(self)); }, doc);
    type.def_prop_ro(
        "size", [](const UMat& self) { return self.total() * self.channels(); }, doc);
    type.def("__repr__", [shape](const UMat& self) {
        return nb::str("<oclfeat.UMat of {} with shape {}>")
            .format(dtypeOf(self.type()), shape(self));
    });
}

void bindCopies(nb::class_<UMat>& type)
{
    constexpr const char* doc = "A copy on the device.";
    const auto copy = [](nb::handle self) { return nb::type<UMat>()(self); };
    type.def("copy", copy, nb::sig("def copy(self) -> UMat"), doc);
    type.def("__copy__", copy, nb::sig("def __copy__(self) -> UMat"), doc);
    type.def(
        "__deepcopy__", [copy](nb::handle self, nb::handle /*memo*/) { return copy(self); },
        nb::sig("def __deepcopy__(self, memo: object, /) -> UMat"), doc);
    type.def("__array__", &toArray, optional("dtype"), optional("copy"),
             nb::sig("def __array__(self, dtype: numpy.typing.DTypeLike | None = None, "
                     "copy: bool | None = None) -> _Array"),
             "get() for numpy.asarray, with an empty array in place of None.");
}

void bindNumPys(nb::class_<UMat>& type)
{
    const auto forward = [&type](const cv::String& name, const char* signature) {
        type.def(
            name.c_str(),
            [name](nb::handle self, const nb::args& args, const nb::kwargs& kwargs) {
                return downloadToRead(self).attr(name.c_str())(*args, **kwargs);
            },
            nb::sig(("def " + name + signature).c_str()),
            "Waits, and gives what it gives for the array from get().");
    };
    for (const char* name : {"all", "any", "astype", "flatten", "max", "mean", "min", "ravel",
                             "reshape", "squeeze", "sum", "tolist"})
        forward(name, "(self, *args: typing.Any, **kwargs: typing.Any) -> typing.Any");
    for (const char* name : {"__abs__", "__invert__", "__neg__"})
        forward(name, "(self) -> _Array");
    constexpr const char* binary = "(self, other: typing.Any, /) -> typing.Any";
    for (const char* name : {"__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__"})
        forward(name, binary);
    for (const cv::String name : {"add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and",
                                  "or", "xor", "lshift", "rshift"}) {
        forward("__" + name + "__", binary);
        forward("__r" + name + "__", binary);
        const cv::String inPlace = "__i" + name + "__";
        type.def(
            inPlace.c_str(),
            [inPlace](nb::handle self, nb::handle other) {
                upload(
                    nb::module_::import_("operator").attr(inPlace.c_str())(download(self), other),
                    self);
                return self;
            },
            nb::sig(("def " + inPlace + binary).c_str()),
            "Waits, and changes the pixels as it changes an array's.");
    }
    type.def("__getattr__", [](nb::handle /*self*/, const nb::str& name) {
        const bool isArrays = name.c_str()[0] != '_' && nb::hasattr(numpy().attr("ndarray"), name);
        throw nb::attribute_error(nb::str("a UMat has no attribute {!r}{}")
                                      .format(name, isArrays ? "; call get() for its array" : "")
                                      .c_str());
    });
}

} // namespace

void makeLikeArray(nb::class_<UMat>& type)
{
    bindShape(type);
    bindIndexing(type);
    bindCopies(type);
    bindNumPys(type);
}

} // namespace binding
