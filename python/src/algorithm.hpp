// SPDX-License-Identifier: Apache-2.0
// Makes Python classes of cv::Algorithm's descendants.
#pragma once

#include "call/fork.hpp"
#include "define.hpp"

#include <opencv2/oclfeat/detectors.hpp>

#include <mutex>

namespace binding {

/// What Python holds for a T. nanobind cannot bind the classes themselves, whose bases are virtual.
template <typename T>
struct Instance;

template <>
struct Instance<cv::Algorithm> {
    cv::Ptr<cv::Algorithm> algorithm;
    /// Only for matchers: calls run without the GIL, and the sets must not change during a match.
    std::shared_ptr<oclfeat::CallMutex> mutex;
};

template <typename T, typename Base>
constexpr bool derivesFrom = std::is_base_of_v<Base, T> && !std::is_same_v<Base, T>;

template <typename T>
using BaseOf =
    Instance<std::conditional_t<derivesFrom<T, cv::Feature2D>, cv::Feature2D,
                                std::conditional_t<derivesFrom<T, cv::DescriptorMatcher>,
                                                   cv::DescriptorMatcher, cv::Algorithm>>>;

template <typename T>
struct Instance : BaseOf<T> {
};

template <typename T>
struct Convert<cv::Ptr<T>> {
    static constexpr auto NAME = const_name<Instance<T>>();
    static nb::object to(const cv::Ptr<T>& algorithm)
    {
        Instance<T> instance;
        instance.algorithm = algorithm;
        if constexpr (std::is_base_of_v<cv::DescriptorMatcher, T>)
            instance.mutex = std::make_shared<oclfeat::CallMutex>();
        return nb::cast(std::move(instance));
    }
};

/// The object that a method is called on, and its mutex if it has one.
template <typename T>
struct Self {
    T* operator->() const { return object; }

    T* object;
    oclfeat::CallMutex* mutex;
};

template <typename T>
std::unique_lock<std::mutex> guardOf(const Self<T>& self)
{
    return self.mutex ? self.mutex->hold() : std::unique_lock<std::mutex>();
}

template <typename T>
struct Convert<Self<T>> {
    static constexpr auto NAME = const_name<Instance<T>>();
    static Self<T> from(const Argument& given)
    {
        Instance<T>* instance = nullptr;
        if (!nb::try_cast(given.value, instance))
            given.refuse("an object of the method's class");
        return {dynamic_cast<T*>(instance->algorithm.get()), instance->mutex.get()};
    }
};

/// A method without arguments. `call` is a member of T, or a function that takes a T.
template <typename T, typename... Bases, typename Call>
void defineCall(nb::class_<Instance<T>, Bases...>& type, const char* name, Call call,
                const char* doc)
{
    defineMethod(
        type, name, [call](Self<T> self) { return std::invoke(call, *self.object); }, doc);
}

int storedValue(const cv::Algorithm& algorithm, const char* key);
void setStoredValue(cv::Algorithm& algorithm, const char* key, int value);

template <typename T>
struct Class : nb::class_<Instance<T>, BaseOf<T>> {
    using nb::class_<Instance<T>, BaseOf<T>>::class_;

    /// For the name "Threshold", the methods getThreshold() and setThreshold(argument).
    template <typename Get, typename Set>
    Class& setting(const cv::String& name, Get get, Set set, const char* argument)
    {
        using Value = std::invoke_result_t<Get, T&>;
        defineCall(*this, ("get" + name).c_str(), get, "A copy of the setting in use.");
        defineMethod(
            *this, ("set" + name).c_str(),
            [set](Self<T> self, const Value& value) { std::invoke(set, *self.object, value); },
            "Changes the setting. A bad one raises and changes nothing.", nb::arg(argument));
        return *this;
    }

    /// The same for an integer whose methods older OpenCVs do not declare, by its stored key.
    Class& storedSetting(const char* name, const char* argument, const char* key)
    {
        return setting(
            name, [key](T& object) { return storedValue(object, key); },
            [key](T& object, int value) { setStoredValue(object, key, value); }, argument);
    }

    /// create, getParams and setParams, for a class whose settings are one struct.
    void withParams()
    {
        using Params = typename T::Params;
        define(
            *this, "create", [] { return T::create(); }, "With the default parameters.");
        define(
            *this, "create", [](const Params& params) { return T::create(params); },
            "With these parameters; bad ones raise.", "params"_a);
        setting("Params", &T::getParams, &T::setParams, "params");
    }
};

} // namespace binding
