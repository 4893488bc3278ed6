// SPDX-License-Identifier: Apache-2.0
#include "cv2.hpp"

#include "module.hpp"

namespace binding {
namespace {

nb::handle theirModule;
nb::handle typeError;
nb::handle valueError;
int channelShift = 3;

/// A class of errors that derives from `base`, and from cv2's if that is installed.
nb::handle addError(nb::module_& module, const char* name, nb::handle base, const char* doc)
{
    const nb::tuple bases =
        cv2() ? nb::make_tuple(cv2().attr("error"), base) : nb::make_tuple(base);
    nb::object type = checked(PyErr_NewExceptionWithDoc(cv::format("oclfeat.%s", name).c_str(), doc,
                                                        bases.ptr(), nullptr));
    module.attr(name) = type;
    return type.release();
}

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

[[noreturn]] void raiseError(nb::handle type, const cv::String& text)
{
    PyErr_SetObject(type.ptr(), Convert<cv::String>::to(text).ptr());
    throw nb::python_error();
}

} // namespace

nb::handle cv2()
{
    return theirModule;
}

int typeCode(int type)
{
    return CV_MAT_DEPTH(type) + ((CV_MAT_CN(type) - 1) << channelShift);
}

bool vectorsAreRows()
{
    return channelShift != 3;
}

int mostChannels()
{
    constexpr int typeBits = 12;
    return std::min(CV_CN_MAX, 1 << (typeBits - channelShift));
}

void Argument::refuse(const char* wanted) const
{
    raiseError(typeError, cv::format("%s: %s cannot take %s; give %s", function, name,
                                     describe(value).c_str(), wanted));
}

void Argument::refuseValue(const cv::String& fault) const
{
    raiseError(valueError, cv::format("%s: %s %s", function, name, fault.c_str()));
}

Type Convert<Type>::from(const Argument& given)
{
    const int code = Convert<int>::from(given);
    if (code < 0)
        return {code};
    const int depth = code & ((1 << channelShift) - 1);
    const int channels = (code >> channelShift) + 1;
    if (depth > CV_16F || channels > mostChannels())
        given.refuseValue(cv::format(
            "is %d; give a type of CV_8U to CV_16F, with up to %d channels", code, mostChannels()));
    return {CV_MAKETYPE(depth, channels)};
}

void importCv2()
{
    try {
        nb::module_ module = nb::module_::import_("cv2");
        // Uninstalling one of two distributions of cv2 can leave an empty folder.
        if (!nb::hasattr(module, "KeyPoint"))
            return;
        channelShift = nb::cast<int>(module.attr("CV_8UC2")) == 1 << 3 ? 3 : 5;
        theirModule = module.release();
    } catch (const nb::python_error& error) {
        // A damaged installation raises more than ImportError, and is no reason to fail here.
        if (!error.matches(PyExc_Exception))
            throw;
    }
}

void bindError(nb::module_& module)
{
    typeError = addError(module, "ArgumentTypeError", PyExc_TypeError,
                         "An argument is of a kind that its place does not take.");
    valueError = addError(module, "ArgumentValueError", PyExc_ValueError,
                          "An argument has a shape or a size that its place does not take.");
    const nb::handle error = addError(
        module, "error", PyExc_Exception,
        "What the library refused, and why. Where cv2 is installed this is also a cv2.error.");
    nb::register_exception_translator(
        [](const std::exception_ptr& thrown, void* type) {
            try {
                std::rethrow_exception(thrown);
            } catch (const cv::Exception& exception) {
                const nb::handle errorType(static_cast<PyObject*>(type));
                const nb::object text = Convert<cv::String>::to(exception.err);
                const nb::object whole = Convert<cv::String>::to(exception.msg);
                // OpenCV's own errors can be a bare condition, or have no words but their code's.
                const bool isBare = exception.err.empty() || exception.code == cv::Error::StsAssert;
                const nb::object raised = errorType(isBare ? whole : text);
                raised.attr("code") = static_cast<int>(exception.code);
                raised.attr("err") = text;
                raised.attr("func") = Convert<cv::String>::to(exception.func);
                raised.attr("file") = Convert<cv::String>::to(exception.file);
                raised.attr("line") = exception.line;
                raised.attr("msg") = whole;
                PyErr_SetObject(errorType.ptr(), raised.ptr());
            }
        },
        error.ptr());
}

} // namespace binding
