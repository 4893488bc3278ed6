// SPDX-License-Identifier: Apache-2.0
#include "numpy.hpp"

#include "cv2.hpp"
#include "gil.hpp"
#include "module.hpp"

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#include <numpy/arrayobject.h>
#include <numpy/arrayscalars.h>

#include <array>
#include <climits>

namespace binding {
namespace {

/// NumPy's type number for each of OpenCV's depths.
constexpr std::array<int, 8> TYPE_NUMBERS{NPY_UINT8, NPY_INT8,    NPY_UINT16,  NPY_INT16,
                                          NPY_INT32, NPY_FLOAT32, NPY_FLOAT64, NPY_FLOAT16};
constexpr const char* WANTED = "uint8, int8, uint16, int16, int32, float16, float32 or float64";
constexpr const char* MAT_CAPSULE = "oclfeat.Mat";
constexpr int NO_DEPTH = -1;

PyArrayObject* arrayOf(nb::handle value)
{
    return reinterpret_cast<PyArrayObject*>(value.ptr());
}

int depthOfNumber(int typeNumber)
{
    if (typeNumber == NPY_INT) // On Windows this and NPY_LONG are both int32.
        return CV_32S;
    const auto* const found = std::find(TYPE_NUMBERS.begin(), TYPE_NUMBERS.end(), typeNumber);
    return found == TYPE_NUMBERS.end() ? NO_DEPTH : static_cast<int>(found - TYPE_NUMBERS.begin());
}

/// Whether the array is a cv2.Mat whose last axis is marked as its channels.
bool wrapsChannels(PyArrayObject* array)
{
    const nb::handle value(reinterpret_cast<PyObject*>(array));
    return !PyArray_CheckExact(array) &&
           static_cast<bool>(nb::bool_(nb::getattr(value, "wrap_channels", nb::none())));
}

/// An array's axes as planes, rows, columns and channels.
struct Layout {
    enum Place { PLANES, ROWS, COLS, CHANNELS };
    using Sides = std::array<npy_intp, 4>;

    explicit Layout(PyArrayObject* array) : isStack(PyArray_NDIM(array) == 4)
    {
        const int axes = PyArray_NDIM(array);
        if (axes > 4)
            return;
        const int spatial = axes >= 3 || (axes > 0 && wrapsChannels(array)) ? axes - 1 : axes;
        const int first = isStack ? PLANES : spatial == 1 && vectorsAreRows() ? COLS : ROWS;
        for (int axis = 0; axis < axes; ++axis) {
            const int place = axis == spatial ? CHANNELS : first + axis;
            sides[place] = PyArray_DIM(array, axis);
            strides[place] = PyArray_STRIDE(array, axis);
        }
        hasMatShape =
            sides[CHANNELS] >= 1 && sides[CHANNELS] <= mostChannels() &&
            std::max({sides[PLANES], sides[ROWS], sides[COLS] * sides[CHANNELS]}) <= INT_MAX;
        const npy_intp itemBytes = PyArray_ITEMSIZE(array);
        suitsMat =
            hasMatShape && itemBytes > 0 && PyArray_ISALIGNED(array) && PyArray_ISNOTSWAPPED(array);
        npy_intp packed = itemBytes;
        for (int place = CHANNELS; place >= PLANES && suitsMat; --place) {
            npy_intp& stride = strides[place];
            if (sides[place] == 1)
                stride = packed;
            // Only rows and planes may have gaps between them.
            suitsMat =
                place >= COLS ? stride == packed : stride >= packed && stride % itemBytes == 0;
            packed = stride * sides[place];
        }
    }

    bool isImage() const { return hasMatShape && !isStack; }

    Extent extent() const
    {
        const cv::Size size(static_cast<int>(sides[COLS]), static_cast<int>(sides[ROWS]));
        return isStack ? Extent(static_cast<int>(sides[PLANES]), size) : Extent(size);
    }

    bool isOf(const cv::Mat& mat) const
    {
        return hasMatShape && extent() == extentOf(mat) && sides[CHANNELS] == mat.channels();
    }

    Sides sides{1, 1, 1, 1};
    Sides strides{};
    bool isStack;
    bool hasMatShape = false;
    bool suitsMat = false;
};

/// The axes of the array for a Mat. A stack keeps its axis of channels even if there is only one.
struct Axes {
    Axes(Extent extent, int type)
        : sides{extent.planes, extent.size.height, extent.size.width, CV_MAT_CN(type)},
          first(extent.isStack ? Layout::PLANES : Layout::ROWS),
          count((extent.isStack || CV_MAT_CN(type) > 1 ? 4 : 3) - first)
    {
    }

    const npy_intp* shape() const { return sides.data() + first; }

    Layout::Sides sides;
    int first;
    int count;
};

nb::object allocateArray(Extent extent, int type)
{
    const Axes axes(extent, type);
    return checked(
        PyArray_SimpleNew(axes.count, axes.shape(), TYPE_NUMBERS.at(CV_MAT_DEPTH(type))));
}

bool holdsNumbers(PyArrayObject* array)
{
    return PyArray_ISINTEGER(array) || PyArray_ISFLOAT(array);
}

nb::object asArray(const Argument& given, Content content)
{
    const nb::handle value = given.value;
    if (isArray(value))
        return nb::borrow(value);
    if (content != Content::POINTS && isScalar(value)) {
        const nb::object numbers =
            PyTuple_Check(value.ptr()) ? nb::borrow(value) : nb::make_tuple(value, 0, 0, 0);
        return checked(PyArray_FROM_OT(numbers.ptr(), NPY_FLOAT64)).attr("reshape")(-1, 1);
    }
    if (cv2() && nb::isinstance(value, cv2().attr("UMat")))
        given.refuse("oclfeat.upload(image.get()), because cv2 has an OpenCL context of its own");
    if (content == Content::NUMBERS || content == Content::POINTS || !isSequence(value)) {
        nb::object array = checked(PyArray_FROM_O(value.ptr()));
        if (PyArray_NDIM(arrayOf(array)) > 0)
            return array;
    }
    given.refuse("a NumPy array or an oclfeat.UMat");
}

int depthFor(const Argument& given, nb::handle array, Content content)
{
    const int number = PyArray_TYPE(arrayOf(array));
    if (content == Content::POINTS && holdsNumbers(arrayOf(array)))
        return CV_32F;
    if ((content == Content::MASK || content == Content::NUMBERS) && number == NPY_BOOL)
        return CV_8U;
    if (const int depth = depthOfNumber(number); depth != NO_DEPTH)
        return depth;
    if (!PyTypeNum_ISINTEGER(number))
        given.refuse(WANTED);
    if (PyArray_SIZE(arrayOf(array)) > 0 && (nb::int_(array.attr("min")()) < nb::int_(INT_MIN) ||
                                             nb::int_(array.attr("max")()) > nb::int_(INT_MAX)))
        given.refuseValue("has integers beyond int32; convert it to float64");
    return CV_32S;
}

/// The Mat whose memory the array lies in, if it came from this module.
const cv::Mat* ownerOf(nb::handle array)
{
    while (array && isArray(array))
        array = PyArray_BASE(arrayOf(array));
    return array && PyCapsule_IsValid(array.ptr(), MAT_CAPSULE)
               ? static_cast<const cv::Mat*>(PyCapsule_GetPointer(array.ptr(), MAT_CAPSULE))
               : nullptr;
}

HostArray viewOf(nb::object array, const Layout& layout, int depth)
{
    const std::array sides = layout.extent().sides();
    const std::array steps{static_cast<size_t>(layout.strides[Layout::PLANES]),
                           static_cast<size_t>(layout.strides[Layout::ROWS])};
    const int first = layout.isStack ? Layout::PLANES : Layout::ROWS;
    const int type = CV_MAKETYPE(depth, static_cast<int>(layout.sides[Layout::CHANNELS]));
    if (PyArray_SIZE(arrayOf(array)) == 0)
        return {cv::Mat(3 - first, &sides[first], type), std::move(array)};
    cv::Mat mat(3 - first, &sides[first], type, PyArray_DATA(arrayOf(array)), &steps[first]);
    if (const cv::Mat* const owner = ownerOf(array)) {
        mat.u = owner->u; // This is how the library knows pinned memory.
        mat.addref();
    }
    return {mat, std::move(array)};
}

/// Puts a large Mat into an array, which is the `userdata` of its memory. A smaller one would gain
/// nothing by waiting for the GIL.
class ArrayAllocator final : public cv::MatAllocator {
public:
    cv::UMatData* allocate(int dims, const int* sizes, int type, void* data, size_t* step,
                           cv::AccessFlag access, cv::UMatUsageFlags usage) const override
    {
        constexpr int64 hugePagesFrom = 4 << 20; // Bytes, by NumPy's rule.
        const cv::MatAllocator* const standard = cv::Mat::getStdAllocator();
        const Extent extent = dims == 3   ? Extent(sizes[0], {sizes[2], sizes[1]})
                              : dims == 2 ? Extent(sizes[1], sizes[0])
                                          : Extent(0, 0);
        if (data || extent.pixels() < hugePagesFrom / CV_ELEM_SIZE(type) || !releasedState)
            return standard->allocate(dims, sizes, type, data, step, access, usage);

        const WithGil held;
        nb::object array = allocateArray(extent, type);
        cv::UMatData* const memory = standard->allocate(
            dims, sizes, type, PyArray_DATA(arrayOf(array)), step, access, usage);
        memory->currAllocator = this;
        memory->userdata = array.release().ptr();
        return memory;
    }

    bool allocate(cv::UMatData* memory, cv::AccessFlag, cv::UMatUsageFlags) const override
    {
        return memory != nullptr;
    }

    void deallocate(cv::UMatData* memory) const override
    {
        const nb::handle array(static_cast<PyObject*>(memory->userdata));
        cv::Mat::getStdAllocator()->deallocate(memory);
        const WithGil held;
        array.dec_ref();
    }
};

ArrayAllocator* arrayAllocator()
{
    static auto* const allocator = new ArrayAllocator; // A daemon thread may outlive a static one.
    return allocator;
}

nb::object wrap(const cv::Mat& mat)
{
    if (mat.u && mat.u->currAllocator == arrayAllocator())
        if (const nb::handle array(static_cast<PyObject*>(mat.u->userdata)); views(mat, array))
            return nb::borrow(array);
    if (mat.empty())
        return allocateArray(extentOf(mat), mat.type());
    const Axes axes(extentOf(mat), mat.type());
    const Layout::Sides strides{
        static_cast<npy_intp>(mat.step[0]), static_cast<npy_intp>(mat.step[mat.dims == 3 ? 1 : 0]),
        static_cast<npy_intp>(mat.elemSize()), static_cast<npy_intp>(mat.elemSize1())};
    nb::object array =
        checked(PyArray_New(&PyArray_Type, axes.count, axes.shape(), TYPE_NUMBERS.at(mat.depth()),
                            mat.isContinuous() ? nullptr : &strides[axes.first], mat.data, 0,
                            NPY_ARRAY_WRITEABLE, nullptr));
    nb::capsule owner(new cv::Mat(mat), MAT_CAPSULE,
                      [](void* held) noexcept { delete static_cast<cv::Mat*>(held); });
    if (PyArray_SetBaseObject(arrayOf(array), owner.release().ptr()) != 0)
        throw nb::python_error();
    return array;
}

} // namespace

void importNumpy()
{
    if (_import_array() != 0)
        throw nb::python_error();
}

bool isArray(nb::handle value)
{
    return PyArray_Check(value.ptr());
}

bool isBool(nb::handle value)
{
    return PyBool_Check(value.ptr()) || PyArray_IsScalar(value.ptr(), Bool);
}

bool isNumber(nb::handle value)
{
    return PyNumber_Check(value.ptr()) && !isBool(value) && !isArray(value);
}

bool isScalar(nb::handle value)
{
    if (!PyTuple_Check(value.ptr()))
        return PyLong_Check(value.ptr()) || PyFloat_Check(value.ptr());
    bool holdsOnlyNumbers = true;
    for (const nb::handle item : nb::borrow<nb::tuple>(value))
        holdsOnlyNumbers = holdsOnlyNumbers && (isBool(item) || isNumber(item));
    return holdsOnlyNumbers;
}

bool isStack(nb::handle value, int channels)
{
    if (!isArray(value))
        return false;
    PyArrayObject* const array = arrayOf(value);
    const int axes = PyArray_NDIM(array);
    return axes > 3 || (axes == 3 && PyArray_DIM(array, 2) > channels) ||
           (axes == 1 && PyArray_ISOBJECT(array));
}

HostArray readArray(const Argument& given, Content content, bool takesStack)
{
    nb::object array = asArray(given, content);
    Layout layout(arrayOf(array));
    if (!layout.hasMatShape || (layout.isStack && !takesStack))
        given.refuseValue(
            nb::str("has shape {}; give (rows, columns) or (rows, columns, channels), "
                    "{}with 1 to {} channels and sides under 2**31{}")
                .format(array.attr("shape"),
                        takesStack ? "or a stack of (planes, rows, columns, channels), " : "",
                        mostChannels(),
                        layout.isStack && !takesStack ? ". It cannot be a stack" : "")
                .c_str());
    const int depth = depthFor(given, array, content);
    if (depthOfNumber(PyArray_TYPE(arrayOf(array))) != depth || !layout.suitsMat) {
        array = checked(
            PyArray_FromArray(arrayOf(array), PyArray_DescrFromType(TYPE_NUMBERS[depth]),
                              NPY_ARRAY_CARRAY | NPY_ARRAY_FORCECAST | NPY_ARRAY_ENSURECOPY));
        layout = Layout(arrayOf(array));
    }
    return viewOf(std::move(array), layout, depth);
}

HostArray openPoints(const Argument& given)
{
    HostArray read = readArray(given, Content::POINTS);
    const bool mayWrite = isArray(given.value) && PyArray_ISWRITEABLE(arrayOf(read.owner));
    if (!mayWrite && !read.mat.empty())
        read = {read.mat.clone(), {}};
    return read;
}

HostArray openGuesses(const Argument& given)
{
    const bool holdsNone = isArray(given.value) && (!Layout(arrayOf(given.value)).isImage() ||
                                                    !holdsNumbers(arrayOf(given.value)));
    return holdsNone ? HostArray() : openPoints(given);
}

HostArray openDestination(const Argument& given)
{
    if (!isArray(given.value))
        given.refuse("a NumPy array, an oclfeat.UMat or None");
    PyArrayObject* const array = arrayOf(given.value);
    const Layout layout(array);
    const int depth = depthOfNumber(PyArray_TYPE(array));
    const bool isDirect = PyArray_ISWRITEABLE(array) && layout.suitsMat && depth != NO_DEPTH;
    return isDirect ? viewOf(nb::borrow(given.value), layout, depth) : HostArray();
}

void allocateAsArray(cv::Mat& result)
{
    result.allocator = arrayAllocator();
}

bool views(const cv::Mat& mat, nb::handle array)
{
    return array && isArray(array) && mat.data == PyArray_DATA(arrayOf(array)) &&
           Layout(arrayOf(array)).isOf(mat) &&
           depthOfNumber(PyArray_TYPE(arrayOf(array))) == mat.depth();
}

nb::object resultArray(const cv::Mat& result, nb::handle given, bool mayConvert)
{
    if (extentOf(result) == cv::Size())
        return nb::none();
    if (views(result, given))
        return nb::borrow(given);
    nb::object made = wrap(result.u || result.empty() ? result : result.clone());
    if (!given || !isArray(given))
        return made;
    PyArrayObject* const array = arrayOf(given);
    const bool takesType = depthOfNumber(PyArray_TYPE(array)) == result.depth() ||
                           (mayConvert && PyArray_ISFLOAT(array));
    if (!takesType || !PyArray_ISWRITEABLE(array) || !Layout(array).isOf(result))
        return made;
    if (PyArray_CopyInto(array, arrayOf(made.attr("reshape")(given.attr("shape")))) != 0)
        throw nb::python_error();
    return nb::borrow(given);
}

nb::object shapeOf(Extent extent, int type)
{
    const Axes axes(extent, type);
    return checked(PyArray_IntTupleFromIntp(axes.count, axes.shape()));
}

nb::object dtypeOf(int type)
{
    return checked(PyArray_DescrFromType(TYPE_NUMBERS.at(CV_MAT_DEPTH(type))));
}

int depthOf(const Argument& dtype)
{
    const nb::object described = nb::module_::import_("numpy").attr("dtype")(dtype.value);
    const int depth = depthOfNumber(nb::cast<int>(described.attr("num")));
    if (depth == NO_DEPTH || !nb::cast<bool>(described.attr("isnative")))
        dtype.with(described).refuse(WANTED);
    return depth;
}

void* memoryOf(nb::handle array)
{
    return PyArray_DATA(arrayOf(array));
}

nb::object newArray(char dtype, size_t count)
{
    const auto length = static_cast<npy_intp>(count);
    return checked(PyArray_SimpleNew(1, &length, dtype));
}

nb::object arrayIn(nb::handle owner, void* memory, char dtype, const std::vector<Py_ssize_t>& shape)
{
    nb::object array = checked(
        PyArray_SimpleNewFromData(static_cast<int>(shape.size()), shape.data(), dtype, memory));
    if (PyArray_SetBaseObject(arrayOf(array), owner.inc_ref().ptr()) != 0)
        throw nb::python_error();
    return array;
}

} // namespace binding
