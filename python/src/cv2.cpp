// SPDX-License-Identifier: Apache-2.0
#include "cv2.hpp"

#include "module.hpp"

namespace binding {
namespace {

nb::handle theirModule;
int channelShift = 3;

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

Type Convert<Type>::from(const Argument& given)
{
    const int code = Convert<int>::from(given);
    if (code < 0)
        return {code};
    const int depth = code & ((1 << channelShift) - 1);
    const int channels = (code >> channelShift) + 1;
    if (depth > CV_16F || channels > CV_CN_MAX)
        given.refuseValue(
            cv::format("is %d; give a type whose depth is one of CV_8U to CV_16F", code));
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
    const nb::object base = cv2() ? cv2().attr("error") : nb::borrow(PyExc_Exception);
    PyObject* const error = PyErr_NewExceptionWithDoc(
        "oclfeat.error",
        "What the library refused, and why. Where cv2 is installed this is also a cv2.error.",
        base.ptr(), nullptr);
    if (!error)
        throw nb::python_error();
    module.attr("error") = nb::handle(error);
    nb::register_exception_translator(
        [](const std::exception_ptr& thrown, void* type) {
            try {
                std::rethrow_exception(thrown);
            } catch (const cv::Exception& exception) {
                const nb::handle errorType(static_cast<PyObject*>(type));
                const nb::object text = Convert<cv::String>::to(exception.err);
                const nb::object raised = errorType(text);
                raised.attr("code") = static_cast<int>(exception.code);
                raised.attr("err") = text;
                raised.attr("func") = Convert<cv::String>::to(exception.func);
                raised.attr("file") = Convert<cv::String>::to(exception.file);
                raised.attr("line") = exception.line;
                raised.attr("msg") = Convert<cv::String>::to(exception.msg);
                PyErr_SetObject(errorType.ptr(), raised.ptr());
            }
        },
        error);
}

} // namespace binding
