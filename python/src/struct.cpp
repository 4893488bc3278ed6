// SPDX-License-Identifier: Apache-2.0
#include "struct.hpp"

namespace binding {
namespace {

nb::list fieldNames(nb::handle instance)
{
    nb::list names;
    for (const nb::handle name : instance.type().attr("__dict__"))
        if (nb::str(name).c_str()[0] != '_')
            names.append(name);
    return names;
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
            throw nb::type_error(
                nb::str("{} has no field {!r}; it has {}")
                    .format(nameOf(instance.type()).c_str(), name, joined(fieldNames(instance)))
                    .c_str());
        nb::setattr(instance, name, value);
    }
}

nb::str describeFields(nb::handle instance)
{
    nb::list fields;
    for (const nb::handle name : fieldNames(instance))
        fields.append(nb::str("{}={!r}").format(name, nb::getattr(instance, name)));
    return nb::str("{}({})").format(nameOf(instance.type()).c_str(), joined(fields));
}

nb::tuple reduceFields(nb::handle instance)
{
    const nb::dict fields;
    for (const nb::handle name : fieldNames(instance))
        fields[name] = nb::getattr(instance, name);
    const nb::object partial = nb::module_::import_("functools").attr("partial");
    return nb::make_tuple(partial(instance.type(), **fields), nb::tuple());
}

} // namespace binding
