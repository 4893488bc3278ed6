// SPDX-License-Identifier: Apache-2.0
// Makes a Python function of one that returns keypoints or matches: as objects, or with
// arrays=True as KeyPoints or Matches. Each is an overload, so that the stubs know the result.
#pragma once

#include "define.hpp"
#include "records.hpp"

namespace binding {

template <bool IS_ON>
struct ArraysFlag {
};

template <bool IS_ON>
struct Convert<ArraysFlag<IS_ON>> {
    static constexpr auto NAME = const_name<IS_ON>("typing.Literal[True]", "typing.Literal[False]");
    static bool claims(nb::handle value) { return IS_ON == static_cast<bool>(nb::bool_(value)); }
    static ArraysFlag<IS_ON> from(const Argument& given)
    {
        valueOf<bool>(given);
        return {};
    }
};

/// A result that becomes arrays. Each kind of list has a Convert for this.
template <typename List>
struct InArrays {
    List list;
};

template <bool IS_ON, typename Body, typename List, typename... Parameters>
auto withArraysFlag(const Body& body, const std::function<List(Parameters...)>& /*signature*/)
{
    return [body](Parameters... arguments, Deciding<ArraysFlag<IS_ON>> /*flag*/) {
        if constexpr (IS_ON)
            return InArrays<List>{body(arguments...)};
        else
            return body(arguments...);
    };
}

/// As define for a module, and as defineMethod for a class.
template <typename Scope, typename Body, typename... Arguments>
void defineListing(Scope& scope, const char* name, const Body& body, const char* doc,
                   const Arguments&... arguments)
{
    const auto add = [&](const auto& form, const auto& flag, const char* itsDoc) {
        if constexpr (std::is_same_v<Scope, nb::module_>)
            scope.def(name, wrap(name, form, arguments..., flag), arguments..., nb::kw_only(), flag,
                      itsDoc);
        else
            scope.def(name, wrap(nameOf(scope) + '.' + name, form, "self", arguments..., flag),
                      arguments..., nb::kw_only(), flag, itsDoc);
    };
    const std::function signature(body);
    add(withArraysFlag<false>(body, signature), "arrays"_a.none() = false, doc);
    add(withArraysFlag<true>(body, signature), "arrays"_a,
        "The same with one array for each field, which is faster than an object for each.");
}

} // namespace binding
