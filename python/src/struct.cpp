// SPDX-License-Identifier: Apache-2.0
#include "struct.hpp"

namespace binding {
namespace {

/// The instance's public attributes, by name.
nb::dict fieldsOf(nb::handle instance)
{
    nb::dict fields;
    for (const nb::handle name : instance.type().attr("__dict__"))
        if (nb::str(name).c_str()[0] != '_')
            fields[name] = nb::getattr(instance, name);
    return fields;
}

nb::object joined(const nb::list& words)
{
    return nb::str(", ").attr("join")(words);
}

} // namespace

void setFields(nb::handle instance, const nb::kwargs& fields)
{
    for (const auto& [name, value] : fields) {
        if (!nb::hasattr(instance, name))
            throw nb::type_error(nb::str("{} has no field {!r}; it has {}")
                                     .format(nameOf(instance.type()).c_str(), name,
                                             joined(fieldsOf(instance).keys()))
                                     .c_str());
        nb::setattr(instance, name, value);
    }
}

nb::str describeFields(nb::handle instance)
{
    nb::list fields;
    for (const auto& [name, value] : fieldsOf(instance))
        fields.append(nb::str("{}={!r}").format(name, value));
    return nb::str("{}({})").format(nameOf(instance.type()).c_str(), joined(fields));
}

nb::object compareFields(nb::handle instance, nb::handle other)
{
    if (!nb::isinstance(other, instance.type()))
        return nb::not_implemented();
    return nb::bool_(fieldsOf(instance).equal(fieldsOf(other)));
}

} // namespace binding
