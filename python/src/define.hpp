// SPDX-License-Identifier: Apache-2.0
// Makes a Python function of a C++ one. Its arguments are converted with errors that name them, it
// runs without the GIL, and its outputs are returned as cv2 returns them.
#pragma once

#include "gil.hpp"
#include "images.hpp"

#include <nanobind/stl/tuple.h>
#include <opencv2/oclfeat/backend.hpp>

#include <array>
#include <functional>
#include <tuple>

namespace binding {

namespace oclfeat = cv::oclfeat;
using namespace nb::literals;

/// A Python value that stands for a T. nanobind passes it through, and shows T's name.
template <typename T>
struct Typed {
    nb::object value;
};

/// An argument that tells overloads apart: if the value is of another kind, the next is tried.
/// None is of another kind, unless the argument is optional or marked with none().
template <typename T>
struct Deciding {
    T value;
};

template <typename T>
struct Convert<Deciding<T>> {
    static constexpr auto NAME = Convert<T>::NAME;
    static Deciding<T> from(const Argument& given) { return {valueOf<T>(given)}; }
};

template <typename T>
bool isClaimed(const T* /*tag*/, nb::handle /*value*/)
{
    return true;
}

template <typename T>
bool isClaimed(const Deciding<T>* /*tag*/, nb::handle value)
{
    if constexpr (std::is_arithmetic_v<T>)
        return value.is_none() || isNumber(value);
    else
        return Convert<T>::claims(value);
}

template <typename T>
constexpr bool mayBeUMat = isImageArgument<T>;
template <typename T>
constexpr bool mayBeUMat<Deciding<T>> = mayBeUMat<T>;

/// The lock to hold while a function runs with this argument. Only a matcher's Self has one.
template <typename T>
std::nullptr_t guardOf(const T& /*argument*/)
{
    return nullptr;
}

} // namespace binding

/// Whether nanobind lets None through to the argument, and says so in the stubs.
template <typename T>
struct nanobind::detail::has_arg_defaults<binding::Typed<T>>
    : std::bool_constant<std::is_base_of_v<binding::Defaultable, binding::Convert<T>> ||
                         binding::isImageArgument<T>> {
};

template <typename T>
struct nanobind::detail::type_caster<binding::Typed<T>> {
    NB_TYPE_CASTER(binding::Typed<T>, binding::Convert<T>::NAME)

    bool from_python(handle given, uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept
    {
        value.value = borrow(given);
        try {
            return binding::isClaimed(static_cast<const T*>(nullptr), given);
        } catch (...) {
            return true; // Its conversion fails too, with an error that names it.
        }
    }

    static handle from_cpp(const Value& typed, rv_policy /*policy*/,
                           cleanup_list* /*cleanup*/) noexcept
    {
        return typed.value.inc_ref();
    }
};

namespace binding {

template <typename T>
std::tuple<Typed<T>> returned(T& value)
{
    return {{Convert<T>::to(value)}};
}

template <typename T>
auto returnedIfOutput([[maybe_unused]] T& argument)
{
    if constexpr (std::is_base_of_v<Output, T>)
        return returned(argument);
    else
        return std::tuple<>();
}

/// An argument's name, and its default if it has one that is not None.
struct Declared {
    Declared(const char* text) : name(text) {}

    template <uint32_t FLAGS>
    Declared(const nb::arg_t<FLAGS, false>& argument) : name(argument.name_)
    {
    }

    template <uint32_t FLAGS>
    Declared(const nb::arg_v_t<FLAGS, false>& argument)
        : name(argument.name_), preset(argument.value.is_none() ? nb::object() : argument.value)
    {
    }

    const char* name;
    nb::object preset;
};

template <typename Body, typename Result, typename... Parameters>
class Wrapped {
public:
    using Declarations = std::array<Declared, sizeof...(Parameters)>;

    Wrapped(cv::String function, const Body& body, Declarations declared)
        : function_(std::move(function)), body_(body), declared_(std::move(declared))
    {
    }

    /// For __init__, if the body's result becomes a Python object that holds a T.
    template <typename T>
    auto asConstructor() const
    {
        return [wrapped = *this](T* made, const Typed<Parameters>&... given) {
            new (made) T(nb::cast<const T&>(wrapped(given...).value));
        };
    }

    auto operator()(const Typed<Parameters>&... given) const
    {
        [[maybe_unused]] const bool hasUMat =
            ((mayBeUMat<Parameters> && holdsUMat(given.value)) || ...);
        [[maybe_unused]] const std::array<nb::handle, sizeof...(given)> all{given.value...};
        [[maybe_unused]] auto next = [&, declared = declared_.begin()](nb::handle value) mutable {
            const auto& [name, preset] = *declared++;
            return Argument{value, function_.c_str(), name, hasUMat, all.front(), preset};
        };
        std::tuple<Parameters...> arguments{valueOf<Parameters>(next(given.value))...};
        auto results = std::apply([this](auto&... each) { return run(each...); }, arguments);
        if constexpr (std::tuple_size_v<decltype(results)> == 1)
            return std::get<0>(std::move(results));
        else if constexpr (std::tuple_size_v<decltype(results)> > 1)
            return results;
    }

private:
    auto run(Parameters&... arguments) const
    {
        const auto withoutGil = [&]() -> Result {
            const WithoutGil released;
            [[maybe_unused]] const std::tuple guards{nullptr, guardOf(arguments)...};
            return body_(arguments...);
        };
        if constexpr (std::is_void_v<Result>) {
            withoutGil();
            return std::tuple_cat(returnedIfOutput(arguments)...);
        } else {
            Result result = withoutGil();
            return std::tuple_cat(returned(result), returnedIfOutput(arguments)...);
        }
    }

    cv::String function_;
    Body body_;
    Declarations declared_;
};

template <typename Body, typename Result, typename... Parameters>
auto wrappedType(const std::function<Result(Parameters...)>*)
    -> Wrapped<Body, Result, std::decay_t<Parameters>...>;

/// `body` is a lambda or a function's address, with one parameter for each of `arguments`.
template <typename Body, typename... Arguments>
auto wrap(const cv::String& function, const Body& body, const Arguments&... arguments)
{
    using Function = decltype(std::function(body));
    return decltype(wrappedType<Body>(static_cast<Function*>(nullptr)))(function, body,
                                                                        {Declared(arguments)...});
}

/// A function of a module, or a static one of a class. `arguments` are nanobind's "name"_a.
template <typename Scope, typename Body, typename... Arguments>
void define(Scope& scope, const char* name, const Body& body, const char* doc,
            const Arguments&... arguments)
{
    const cv::String prefix = scope.is_type() ? nameOf(scope) + '.' : "";
    nb::cpp_function_def(wrap(prefix + name, body, arguments...), nb::scope(scope), nb::name(name),
                         arguments..., doc);
}

/// As define, for a function that takes Planes. It says so in the documentation.
template <typename Body, typename... Arguments>
void defineForStacks(nb::module_& module, const char* name, const Body& body, const char* doc,
                     const Arguments&... arguments)
{
    const cv::String whole = cv::String(doc) + "\n\nA stack of shape (planes, rows, columns, "
                                               "channels) gives the stack of its planes' results.";
    define(module, name, body, whole.c_str(), arguments...);
}

/// As define, for a body whose first parameter is the object.
template <typename Class, typename Body, typename... Arguments>
void defineMethod(Class& type, const char* name, const Body& body, const char* doc,
                  const Arguments&... arguments)
{
    type.def(name, wrap(nameOf(type) + '.' + name, body, "self", arguments...), arguments..., doc);
}

/// As define, for a body that returns an object of the class.
template <typename Class, typename Body, typename... Arguments>
void defineConstructor(Class& type, const Body& body, const char* doc,
                       const Arguments&... arguments)
{
    type.def("__init__",
             wrap(nameOf(type), body, arguments...).template asConstructor<typename Class::Type>(),
             arguments..., doc);
}

// Arguments that many functions have.

inline auto optional(const char* name)
{
    return nb::arg(name) = nb::none();
}

/// An argument whose default is a constant, which the stubs show by its name.
inline auto defaulted(const char* name, const char* constant, int value)
{
    return nb::arg(name).sig(constant) = value;
}

inline auto border()
{
    return defaulted("borderType", "BORDER_DEFAULT", cv::BORDER_DEFAULT);
}

inline auto anchor()
{
    return "anchor"_a = nb::make_tuple(-1, -1);
}

} // namespace binding
