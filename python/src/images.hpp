// SPDX-License-Identifier: Apache-2.0
// The arguments that the library takes as InputArray or OutputArray. Python gives a NumPy array, a
// UMat, or a list of such.
#pragma once

#include "numpy.hpp"

#include <variant>

namespace binding {

/// Whether the value is a UMat, or a list that has one.
bool holdsUMat(nb::handle value);

/// Where a call takes one array or a list of them: whether the value is the list.
bool isSeveral(nb::handle value);

/// How often a call has been given a UMat to write to. No other UMat's pixels ever change.
size_t overwrittenUMats();

class Input {
public:
    enum Form { SINGLE, SINGLE_OR_STACK, SEQUENCE };

    /// None gives an empty Mat for a single image, and noArray() for anything else.
    Input(const Argument& given, Content content, Form form);

    operator cv::_InputArray() const;

    /// Copies any pixels that are NumPy's, so that the library may keep them after the call.
    void detach();

    /// Makes a single array a UMat.
    void upload();

private:
    /// The first alternative is only ever noArray().
    std::variant<cv::_InputArray, cv::Mat, cv::UMat, std::vector<cv::Mat>, std::vector<cv::UMat>>
        value_;
    std::vector<nb::object> owners_;
};

/// What a function returns is its own result, if it has one, and then each of these.
class Output {
public:
    enum Kind {
        IMAGE,   ///< An empty result is None, as in cv2.
        LIST,    ///< An empty result keeps its shape.
        POINTS,  ///< As IMAGE, but the function reads it first.
        GUESSES, ///< As IMAGE, but the function may read it first.
        IMAGES,
    };

    /// The result is of the kind that was given. For None it is a UMat if `onDevice`, or an array.
    Output(const Argument& given, Kind kind, bool onDevice);

    operator cv::_InputOutputArray();

    nb::object result();

    /// Whether the function is given the caller's own memory.
    bool isDirect() const
    {
        return !std::holds_alternative<cv::Mat>(value_) || owner_.is(given_.value);
    }

private:
    std::variant<cv::Mat, cv::UMat, std::vector<cv::Mat>, std::vector<cv::UMat>> value_;
    Argument given_;
    Kind kind_;
    nb::object owner_;
};

template <Content CONTENT>
struct One : Input {
    static constexpr auto NAME = const_name<CONTENT == Content::PIXELS>(
        const_name("_Image"), const_name("numpy.typing.ArrayLike | UMat"));
    explicit One(const Argument& given) : Input(given, CONTENT, SINGLE) {}
    static bool claims(nb::handle value) { return !isSeveral(value) || isScalar(value); }
};

template <Content CONTENT>
struct Several : Input {
    static constexpr auto NAME = const_name<CONTENT == Content::PIXELS>(
        const_name("collections.abc.Sequence[_Image]"),
        const_name("collections.abc.Sequence[numpy.typing.ArrayLike | UMat | None]"));
    explicit Several(const Argument& given) : Input(given, CONTENT, SEQUENCE) {}
    static bool claims(nb::handle value) { return value.is_none() || isSeveral(value); }
};

using Image = One<Content::PIXELS>;
using Mask = One<Content::MASK>;
using Numbers = One<Content::NUMBERS>;
using Points = One<Content::POINTS>;
using Images = Several<Content::PIXELS>;
using Masks = Several<Content::MASK>;

/// An image for which the stubs do not promise a result of the same kind, array or UMat.
struct AnyImage : Image {
    static constexpr auto NAME = const_name("_Array | UMat");
    using Image::Image;
};

/// An image, or a stack of them in an array of four axes or a UMat.
struct Planes : Input {
    static constexpr auto NAME = Image::NAME;
    explicit Planes(const Argument& given) : Input(given, Content::PIXELS, SINGLE_OR_STACK) {}
};

/// An image, or its pyramid.
struct Frame : Input {
    static constexpr auto NAME = const_name("_Image | collections.abc.Sequence[_Image]");
    explicit Frame(const Argument& given)
        : Input(given, Content::PIXELS, isSequence(given.value) ? SEQUENCE : SINGLE)
    {
    }
};

template <Output::Kind KIND>
struct Result : Output {
    static constexpr auto NAME = const_name<KIND == IMAGES>(Images::NAME, Image::NAME);
    explicit Result(const Argument& given) : Output(given, KIND, given.hasUMat) {}
};

using NewImage = Result<Output::IMAGE>;
using NewList = Result<Output::LIST>;
using NewImages = Result<Output::IMAGES>;
using MovedPoints = Result<Output::POINTS>;

template <typename T>
constexpr bool isImageArgument = std::is_base_of_v<Input, T> || std::is_base_of_v<Output, T>;

template <typename T>
struct Convert<T, std::enable_if_t<isImageArgument<T>>> {
    static constexpr auto NAME = T::NAME;
    static bool claims(nb::handle value) { return T::claims(value); }
    static T from(const Argument& given)
    {
        // In an output's place, cv2 reads a scalar as an array that the result does not fit.
        constexpr bool isOnlyWritten =
            std::is_base_of_v<Output, T> && !std::is_same_v<T, MovedPoints>;
        return T(isOnlyWritten && isScalar(given.value) ? given.with(nb::none()) : given);
    }
    static nb::object to(T& output) { return output.result(); }
};

} // namespace binding
