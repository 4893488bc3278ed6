// SPDX-License-Identifier: Apache-2.0
// Conversions between Python's values and the library's. Convert<T> has the type's NAME in the
// stubs, `from` if a T can be an argument, and `to` if it can be a result. All need the GIL.
#pragma once

#include <nanobind/nanobind.h>

#include <opencv2/core.hpp>

#include <optional>
#include <vector>

namespace binding {

namespace nb = nanobind;
using nb::detail::const_name;

/// A value that Python gave, and the call that it is part of. Its refusals are also cv2.errors.
struct Argument {
    /// Raises TypeError, as in "pyrDown: dstsize cannot take 3; give two integers".
    [[noreturn]] void refuse(const char* wanted) const;
    /// Raises ValueError. `fault` follows the argument's name.
    [[noreturn]] void refuseValue(const cv::String& fault) const;

    /// The same argument with another value, such as one of its items, and no default.
    Argument with(nb::handle item) const { return {item, function, name, hasUMat, first}; }

    /// The items of any iterable but text, or a UMat, which would leave the device unasked.
    nb::tuple items(const char* wanted) const;

    /// The same for a value of that many parts, such as a size.
    nb::tuple parts(size_t count, const char* wanted) const;

    nb::handle value;
    const char* function;
    const char* name;
    bool hasUMat = false; ///< Some argument of the call is on the device.
    nb::handle first{};   ///< The call's first argument.
    nb::handle preset{};  ///< The argument's default, if it has one that is not None.
};

/// Owns the new reference that a call of a C API gave, or raises that call's error.
inline nb::object checked(void* result)
{
    if (!result)
        throw nb::python_error();
    return nb::steal(static_cast<PyObject*>(result));
}

bool isListOrTuple(nb::handle value);

/// Whether it has numbered items, and is neither text nor what NumPy takes whole as an array.
bool isSequence(nb::handle value);

/// The qualified name of a class, such as "GridDetector.Params".
cv::String nameOf(nb::handle type);

/// The base of a Convert for whose argument None means, as in cv2, the default or else T().
struct Defaultable {};

/// The general case copies an object of a class that is bound with nb::class_.
template <typename T, typename = void>
struct Convert : Defaultable {
    static constexpr auto NAME = const_name<T>();
    static T from(const Argument& given)
    {
        T value;
        if (!nb::try_cast(given.value, value))
            given.refuse(("an oclfeat." + nameOf(nb::type<T>())).c_str());
        return value;
    }
    static nb::object to(const T& value) { return nb::cast(value, nb::rv_policy::copy); }
};

/// Converts a whole argument. For a Defaultable type, None gives the default or else T().
template <typename T>
T valueOf(const Argument& given)
{
    if constexpr (std::is_base_of_v<Defaultable, Convert<T>>)
        if (given.value.is_none())
            return given.preset ? Convert<T>::from(given.with(given.preset)) : T();
    return Convert<T>::from(given);
}

/// One of the argument's parts. None is that part of its default, or else 0.
template <typename T>
T partOf(const Argument& given, const nb::tuple& parts, size_t index)
{
    if (given.preset && parts[index].is_none())
        return valueOf<T>(given.with(nb::borrow<nb::tuple>(given.preset)[index]));
    return valueOf<T>(given.with(parts[index]));
}

int64 integerOf(const Argument& given, int64 lowest, int64 highest);
double realOf(const Argument& given);

template <typename T>
struct Convert<T, std::enable_if_t<std::is_enum_v<T> || std::is_integral_v<T>>> : Defaultable {
    static constexpr auto NAME = const_name("int");
    static T from(const Argument& given)
    {
        using Limits = std::numeric_limits<std::conditional_t<std::is_enum_v<T>, int, T>>;
        return static_cast<T>(integerOf(given, Limits::min(), Limits::max()));
    }
    static nb::object to(T value) { return nb::int_(static_cast<int64>(value)); }
};

template <typename T>
struct Convert<T, std::enable_if_t<std::is_floating_point_v<T>>> : Defaultable {
    static constexpr auto NAME = const_name("float");
    static T from(const Argument& given) { return static_cast<T>(realOf(given)); }
    static nb::object to(T value) { return nb::float_(static_cast<double>(value)); }
};

template <>
struct Convert<bool> : Defaultable {
    static constexpr auto NAME = const_name("bool");
    static bool from(const Argument& given);
    static nb::object to(bool value) { return nb::bool_(value); }
};

template <>
struct Convert<cv::String> {
    static constexpr auto NAME = const_name("str");
    static cv::String from(const Argument& given);
    static nb::object to(const cv::String& text);
};

/// A file's name, in the system's encoding.
struct FileName {
    cv::String text;
};

template <>
struct Convert<FileName> {
    static constexpr auto NAME = const_name("str | os.PathLike[str]");
    static bool claims(nb::handle value);
    static FileName from(const Argument& given);
};

/// A Point or a Size, as a pair.
template <typename Pair, typename Number>
struct ConvertPair : Defaultable {
    static constexpr auto NAME =
        const_name("collections.abc.Sequence[") + Convert<Number>::NAME + const_name("]");
    static Pair from(const Argument& given)
    {
        const nb::tuple items =
            given.parts(2, std::is_integral_v<Number> ? "two integers" : "two numbers");
        return {partOf<Number>(given, items, 0), partOf<Number>(given, items, 1)};
    }
    static nb::object to(const Pair& pair)
    {
        const cv::Point_<Number> point(pair);
        return nb::make_tuple(point.x, point.y);
    }
};

template <typename Number>
struct Convert<cv::Point_<Number>> : ConvertPair<cv::Point_<Number>, Number> {
};
template <>
struct Convert<cv::Size> : ConvertPair<cv::Size, int> {
};

template <>
struct Convert<cv::TermCriteria> : Defaultable {
    static constexpr auto NAME = const_name("tuple[int, int, float]");
    static cv::TermCriteria from(const Argument& given);
    static nb::object to(const cv::TermCriteria& criteria)
    {
        return nb::make_tuple(criteria.type, criteria.maxCount, criteria.epsilon);
    }
};

struct Same {
    template <typename T>
    const T& operator()(const T& value) const
    {
        return value; // NOLINT(bugprone-return-const-ref-from-parameter): it gets no temporaries.
    }
};

/// From any iterable, or None for no items; to a tuple, as in cv2.
template <typename T>
struct ConvertList : Defaultable {
    static constexpr auto NAME =
        const_name("@collections.abc.Iterable@collections.abc.Sequence@[") + Convert<T>::NAME +
        const_name("]");
    static bool claims(nb::handle value)
    {
        return !isSequence(value) || nb::len(value) == 0 ||
               Convert<T>::claims(nb::object(value[0]));
    }
    static std::vector<T> from(const Argument& given)
    {
        std::vector<T> values;
        for (const nb::handle item : given.items("a sequence"))
            // None is refused among numbers: read as 0 in a list of ids, it would end track 0.
            values.push_back(std::is_arithmetic_v<T> ? Convert<T>::from(given.with(item))
                                                     : valueOf<T>(given.with(item)));
        return values;
    }
    static nb::object to(const std::vector<T>& values)
    {
        return to(values.data(), static_cast<Py_ssize_t>(values.size()), Same());
    }
    /// For entries that `unpack` makes Ts of.
    template <typename Entry, typename Unpack>
    static nb::object to(const Entry* entries, Py_ssize_t count, Unpack unpack)
    {
        nb::object items = checked(PyTuple_New(count));
        for (Py_ssize_t i = 0; i < count; ++i)
            PyTuple_SetItem(items.ptr(), i, Convert<T>::to(unpack(entries[i])).release().ptr());
        return items;
    }
};

template <typename T>
struct Convert<std::vector<T>> : ConvertList<T> {
};

/// The value of each channel, unless it is None.
using Fill = std::optional<cv::Scalar>;

template <>
struct Convert<Fill> : Defaultable {
    static constexpr auto NAME = const_name("float | collections.abc.Sequence[float]");
    static Fill from(const Argument& given);
};

} // namespace binding
