// SPDX-License-Identifier: Apache-2.0
#include "convert.hpp"

#include "numpy.hpp"

namespace binding {
namespace {

bool isText(nb::handle value)
{
    return nb::isinstance<nb::str>(value) || nb::isinstance<nb::bytes>(value);
}

/// The result of a call of Python's C API. If that found the type wrong, so does this.
nb::object resultOrRefusal(PyObject* result, const Argument& given, const char* wanted)
{
    if (result)
        return nb::steal(result);
    if (!PyErr_ExceptionMatches(PyExc_TypeError))
        throw nb::python_error();
    PyErr_Clear();
    given.refuse(wanted);
}

} // namespace

nb::tuple Argument::items(const char* wanted) const
{
    if (PyTuple_CheckExact(value.ptr()))
        return nb::borrow<nb::tuple>(value);
    if (isText(value) || nb::isinstance<cv::UMat>(value))
        refuse(wanted);
    return nb::borrow<nb::tuple>(resultOrRefusal(PySequence_Tuple(value.ptr()), *this, wanted));
}

nb::tuple Argument::parts(size_t count, const char* wanted) const
{
    nb::tuple given = items(wanted);
    // A set has no order, and a dict gives its keys.
    if (given.size() != count ||
        (!given.is(value) && (PyAnySet_Check(value.ptr()) || PyDict_Check(value.ptr()))))
        refuse(wanted);
    return given;
}

bool isListOrTuple(nb::handle value)
{
    return PyList_Check(value.ptr()) || PyTuple_Check(value.ptr());
}

bool isSequence(nb::handle value)
{
    return isListOrTuple(value) ||
           (PySequence_Check(value.ptr()) && !PyObject_CheckBuffer(value.ptr()) && !isText(value) &&
            !nb::hasattr(value, "__array__"));
}

cv::String nameOf(nb::handle type)
{
    return nb::str(type.attr("__qualname__")).c_str();
}

int64 integerOf(const Argument& given, int64 lowest, int64 highest)
{
    nb::object index = nb::borrow(given.value);
    if (!PyLong_CheckExact(index.ptr())) {
        if (isBool(index))
            given.refuse("an integer");
        index = resultOrRefusal(PyNumber_Index(index.ptr()), given, "an integer");
    }
    int overflow = 0;
    const int64 value = PyLong_AsLongLongAndOverflow(index.ptr(), &overflow);
    if (overflow != 0 || value < lowest || value > highest)
        given.refuseValue(
            nb::str("is {}; give an integer from {} to {}").format(index, lowest, highest).c_str());
    return value;
}

double realOf(const Argument& given)
{
    if (PyFloat_CheckExact(given.value.ptr()))
        return PyFloat_AsDouble(given.value.ptr());
    if (!PyLong_CheckExact(given.value.ptr()) && (isBool(given.value) || isText(given.value)))
        given.refuse("a number");
    return PyFloat_AsDouble(
        resultOrRefusal(PyNumber_Float(given.value.ptr()), given, "a number").ptr());
}

bool Convert<bool>::from(const Argument& given)
{
    if (!isBool(given.value))
        resultOrRefusal(PyNumber_Index(given.value.ptr()), given, "True or False");
    return static_cast<bool>(nb::bool_(given.value));
}

cv::String Convert<cv::String>::from(const Argument& given)
{
    if (!nb::isinstance<nb::str>(given.value))
        given.refuse("a str");
    const auto bytes = nb::borrow<nb::bytes>(given.value.attr("encode")());
    return {bytes.c_str(), bytes.size()};
}

nb::object Convert<cv::String>::to(const cv::String& text)
{
    // A driver's words, or a file's name, need not be UTF-8.
    return nb::bytes(text.data(), text.size()).attr("decode")("utf-8", "replace");
}

bool Convert<FileName>::claims(nb::handle value)
{
    return isText(value) || nb::hasattr(value, "__fspath__");
}

FileName Convert<FileName>::from(const Argument& given)
{
    PyObject* bytes = nullptr;
    PyUnicode_FSConverter(given.value.ptr(), static_cast<void*>(&bytes));
    return {PyBytes_AsString(resultOrRefusal(bytes, given, "a file's name").ptr())};
}

cv::TermCriteria Convert<cv::TermCriteria>::from(const Argument& given)
{
    const nb::tuple items = given.parts(3, "(type, maxCount, epsilon)");
    return {partOf<int>(given, items, 0), partOf<int>(given, items, 1),
            partOf<double>(given, items, 2)};
}

Fill Convert<Fill>::from(const Argument& given)
{
    constexpr const char* wanted = "up to four numbers";
    const nb::tuple items =
        isNumber(given.value) ? nb::make_tuple(given.value) : given.items(wanted);
    if (items.size() > cv::Scalar::channels)
        given.refuse(wanted);
    cv::Scalar fill;
    for (size_t i = 0; i < items.size(); ++i)
        fill.val[i] = realOf(given.with(items[i]));
    return fill;
}

} // namespace binding
