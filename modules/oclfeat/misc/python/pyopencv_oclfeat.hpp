// SPDX-License-Identifier: Apache-2.0
// The names by which the generated binding code refers to this module's types.
#ifdef HAVE_OPENCV_OCLFEAT
using GridDetector_Params = cv::oclfeat::GridDetector::Params;
using vector_Shape = std::vector<cv::oclfeat::Shape>;
using FeatureTracker_Params = cv::oclfeat::FeatureTracker::Params;
using vector_Track = std::vector<cv::oclfeat::Track>;
using vector_vector_Track = std::vector<vector_Track>;
using vector_int64 = std::vector<int64>;

// For FeatureTracker::drop. OpenCV 4.6 reads no 64-bit integer from Python.
inline bool pyopencv_to(PyObject* object, vector_int64& ids, const ArgInfo& /*info*/)
{
    PyObject* const items = PySequence_Tuple(object);
    for (Py_ssize_t i = 0; items && i < PyTuple_Size(items) && !PyErr_Occurred(); ++i)
        ids.push_back(PyLong_AsLongLong(PyTuple_GetItem(items, i)));
    Py_XDECREF(items);
    return !PyErr_Occurred();
}

// For FeatureTracker::add. OpenCV 4 would give a tuple, and OpenCV 5 takes the numbers for 32 bits.
inline PyObject* pyopencv_from(const vector_int64& ids)
{
    auto count = static_cast<npy_intp>(ids.size());
    PyObject* const array = PyArray_SimpleNew(1, &count, NPY_INT64);
    if (array)
        std::copy(ids.begin(), ids.end(),
                  static_cast<int64*>(PyArray_DATA(reinterpret_cast<PyArrayObject*>(array))));
    return array;
}
#endif
