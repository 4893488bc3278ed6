// SPDX-License-Identifier: Apache-2.0
// Makes a Python class of a struct of settings.
#pragma once

#include "define.hpp"

namespace binding {

/// Sets each named attribute of an instance, and refuses a name that is not one.
void setFields(nb::handle instance, const nb::kwargs& fields);

/// The repr of an instance, such as "Shape(cols=4, rows=4, ...)".
nb::str describeFields(nb::handle instance);

/// Whether two instances have equal fields; NotImplemented if `other` is of another class.
nb::object compareFields(nb::handle instance, nb::handle other);

template <typename T>
class Struct : public nb::class_<T> {
public:
    Struct(nb::handle scope, const char* name, const char* doc) : nb::class_<T>(scope, name, doc)
    {
        this->def("__repr__", &describeFields);
    }

    /// Adds a constructor that takes any fields as keywords, and comparison by them.
    Struct& withKeywords()
    {
        this->def(
            "__init__",
            [](T* made, const nb::kwargs& fields) {
                const nb::object draft = nb::cast(T{});
                setFields(draft, fields);
                new (made) T(nb::cast<const T&>(draft));
            },
            nb::sig("def __init__(self, **fields: typing.Any) -> None"));
        this->def("__eq__", &compareFields, "other"_a.none(),
                  nb::sig("def __eq__(self, other: object, /) -> bool"));
        this->attr("__hash__") = nb::none();
        return *this;
    }

    template <typename Field>
    Struct& field(const char* name, Field T::*member, const char* doc)
    {
        const auto get = [member](const T& self) {
            return Typed<Field>{Convert<Field>::to(self.*member)};
        };
        this->def_prop_rw(name, get, setter(name, member), doc);
        return *this;
    }

    /// A field that is itself a Struct, and can be changed where it is.
    template <typename Field>
    Struct& nested(const char* name, Field T::*member, const char* doc)
    {
        const auto get = [member](T& self) -> Field& { return self.*member; };
        this->def_prop_rw(name, get, setter(name, member), doc);
        return *this;
    }

private:
    template <typename Field>
    auto setter(const char* name, Field T::*member)
    {
        const nb::object preset = Convert<Field>::to(T{}.*member);
        return [member, owner = nameOf(*this), name, preset](T& self, const Typed<Field>& given) {
            self.*member = valueOf<Field>({given.value, owner.c_str(), name, false, {}, preset});
        };
    }
};

} // namespace binding
