// SPDX-License-Identifier: Apache-2.0
#include "convert.hpp"

namespace binding {
namespace {

cv::String describe(nb::handle value)
{
    constexpr size_t longest = 40;
    if (nb::hasattr(value, "dtype") && nb::hasattr(value, "shape"))
        return nb::str("a {} of {} with shape {}")
            .format(nameOf(value.type()).c_str(), value.attr("dtype"), value.attr("shape"))
            .c_str();
    if (isListOrTuple(value) && nb::len(value) > longest)
        return cv::format("a sequence of %zu items", nb::len(value));
    const cv::String text = nb::repr(value).c_str();
    return text.size() <= longest ? text : "a " + nameOf(value.type());
}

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

void Argument::refuse(const char* wanted) const
{
    throw nb::type_error(cv::format("%s: %s cannot take %s; give %s", function, name,
                                    describe(value).c_str(), wanted)
                             .c_str());
}

void Argument::refuseValue(const cv::String& fault) const
{
    throw nb::value_error(cv::format("%s: %s %s", function, name, fault.c_str()).c_str());
}

nb::tuple Argument::items(const char* wanted) const
{
    if (isText(value))
        refuse(wanted);
    return nb::borrow<nb::tuple>(resultOrRefusal(PySequence_Tuple(value.ptr()), *this, wanted));
}

bool isListOrTuple(nb::handle value)
{
    return PyList_Check(value.ptr()) || PyTuple_Check(value.ptr());
}

cv::String nameOf(nb::handle type)
{
    return nb::str(type.attr("__qualname__")).c_str();
}

int64 integerOf(const Argument& given, int64 lowest, int64 highest)
{
    if (PyBool_Check(given.value.ptr()))
        given.refuse("an integer");
    const nb::object index =
        resultOrRefusal(PyNumber_Index(given.value.ptr()), given, "an integer");
    int overflow = 0;
    const int64 value = PyLong_AsLongLongAndOverflow(index.ptr(), &overflow);
    if (overflow != 0 || value < lowest || value > highest)
        given.refuseValue(
            nb::str("is {}; give an integer from {} to {}").format(index, lowest, highest).c_str());
    return value;
}

double realOf(const Argument& given)
{
    if (PyBool_Check(given.value.ptr()) || isText(given.value))
        given.refuse("a number");
    return PyFloat_AsDouble(
        resultOrRefusal(PyNumber_Float(given.value.ptr()), given, "a number").ptr());
}

bool Convert<bool>::from(const Argument& given)
{
    const nb::handle value = given.value;
    if (!PyIndex_Check(value.ptr()) &&
        !nb::isinstance(value, nb::module_::import_("numpy").attr("bool_")))
        given.refuse("True or False");
    return static_cast<bool>(nb::bool_(value));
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
    constexpr const char* wanted = "(type, maxCount, epsilon)";
    const nb::tuple items = given.items(wanted);
    if (items.size() != 3)
        given.refuse(wanted);
    return {Convert<int>::from(given.with(items[0])), Convert<int>::from(given.with(items[1])),
            realOf(given.with(items[2]))};
}

} // namespace binding
