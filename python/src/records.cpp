// SPDX-License-Identifier: Apache-2.0
#include "records.hpp"

#include "cv2.hpp"
#include "module.hpp"
#include "struct.hpp"

#include <cstring>

namespace binding {
namespace {

using cv::DMatch;
using cv::KeyPoint;

nb::object construct(nb::handle type, const KeyPoint& k)
{
    return type(k.pt.x, k.pt.y, k.size, k.angle, k.response, k.octave, k.class_id);
}

nb::object construct(nb::handle type, const DMatch& m)
{
    return type(m.queryIdx, m.trainIdx, m.imgIdx, m.distance);
}

/// cv2's class for a T. Calling it takes longer than the device needs to find a keypoint, so an
/// instance is filled directly if a sample shows that it is an object's header and then the struct.
template <typename T>
class TheirClass {
public:
    void adopt(nb::object type, const T& sample)
    {
        type_ = type.release();
        const nb::object made = construct(type_, sample);
        const void* const expected = &sample; // Neither struct has padding.
        isPlain_ = nb::cast<size_t>(type_.attr("__basicsize__")) ==
                       cv::alignSize(sizeof(PyObject) + sizeof(T), alignof(PyObject)) &&
                   !PyType_IS_GC(typeObject()) &&
                   std::memcmp(structOf(made), expected, sizeof(T)) == 0;
    }

    nb::object make(const T& value) const
    {
        if (!type_)
            return nb::cast(value, nb::rv_policy::copy);
        if (!isPlain_)
            return construct(type_, value);
        nb::object made = checked(PyObject_New(PyObject, typeObject()));
        new (structOf(made)) T(value);
        return made;
    }

    /// The struct inside the value, or null if the value must be read by its attributes.
    const T* peek(nb::handle value) const
    {
        if (!type_)
            return nb::isinstance<T>(value) ? nb::cast<const T*>(value) : nullptr;
        return isPlain_ && value.type().is(type_) ? static_cast<const T*>(structOf(value))
                                                  : nullptr;
    }

private:
    PyTypeObject* typeObject() const { return reinterpret_cast<PyTypeObject*>(type_.ptr()); }
    static void* structOf(nb::handle instance) { return instance.ptr() + 1; }

    nb::handle type_;
    bool isPlain_ = false;
};

TheirClass<KeyPoint> keypointClass;
TheirClass<DMatch> matchClass;

void bindOwnRecords(nb::module_& module)
{
    Struct<KeyPoint> keypoint(module, "KeyPoint", "A keypoint, with the fields of cv2's.");
    keypoint.def(nb::init<>())
        .def(nb::init<float, float, float, float, float, int, int>(), "x"_a, "y"_a, "size"_a,
             "angle"_a = -1, "response"_a = 0, "octave"_a = 0, "class_id"_a = -1);
    keypoint.field("pt", &KeyPoint::pt, "The position (x, y).")
        .field("size", &KeyPoint::size, "The diameter of its neighbourhood.")
        .field("angle", &KeyPoint::angle, "In degrees, or -1.")
        .field("response", &KeyPoint::response, "Its strength.")
        .field("octave", &KeyPoint::octave, "Its pyramid level.")
        .field("class_id", &KeyPoint::class_id, "For your own use.");

    Struct<DMatch> match(module, "DMatch", "A match, with the fields of cv2's.");
    match.def(nb::init<>())
        .def(nb::init<int, int, float>(), "_queryIdx"_a, "_trainIdx"_a, "_distance"_a)
        .def(nb::init<int, int, int, float>(), "_queryIdx"_a, "_trainIdx"_a, "_imgIdx"_a,
             "_distance"_a);
    match.field("queryIdx", &DMatch::queryIdx, "The query's row.")
        .field("trainIdx", &DMatch::trainIdx, "The row in the train set.")
        .field("imgIdx", &DMatch::imgIdx, "Which train set.")
        .field("distance", &DMatch::distance, "Between the two descriptors.");
}

} // namespace

KeyPoint Convert<KeyPoint>::from(const Argument& given)
{
    if (const KeyPoint* const keypoint = keypointClass.peek(given.value))
        return *keypoint;
    if (!nb::hasattr(given.value, "pt"))
        given.refuse("keypoints");
    KeyPoint keypoint;
    const auto read = [&](const char* name, auto& field) {
        const nb::object value = given.value.attr(name);
        field = Convert<std::decay_t<decltype(field)>>::from(given.with(value));
    };
    read("pt", keypoint.pt);
    read("size", keypoint.size);
    read("angle", keypoint.angle);
    read("response", keypoint.response);
    read("octave", keypoint.octave);
    read("class_id", keypoint.class_id);
    return keypoint;
}

nb::object Convert<KeyPoint>::to(const KeyPoint& keypoint)
{
    return keypointClass.make(keypoint);
}

nb::object Convert<DMatch>::to(const DMatch& match)
{
    return matchClass.make(match);
}

void bindRecords(nb::module_& module)
{
    if (!cv2()) {
        bindOwnRecords(module);
        return;
    }
    module.attr("KeyPoint") = cv2().attr("KeyPoint");
    module.attr("DMatch") = cv2().attr("DMatch");
    keypointClass.adopt(module.attr("KeyPoint"), {1, 2, 3, 4, 5, 6, 7});
    matchClass.adopt(module.attr("DMatch"), {1, 2, 3, 4});
}

} // namespace binding
