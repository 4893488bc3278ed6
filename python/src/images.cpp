// SPDX-License-Identifier: Apache-2.0
#include "images.hpp"

#include "cv2.hpp"
#include "gil.hpp"

namespace binding {
namespace {

using cv::Mat;
using cv::UMat;

size_t overwritten = 0; // The GIL guards it.

bool isUMat(nb::handle value)
{
    return !value.is_none() && !isArray(value) && nb::isinstance<UMat>(value);
}

} // namespace

bool holdsUMat(nb::handle value)
{
    if (!isSequence(value))
        return isUMat(value);
    bool hasOne = false;
    for (const nb::handle item : value)
        hasOne = hasOne || isUMat(item);
    return hasOne;
}

bool isSeveral(nb::handle value)
{
    return isSequence(value) || isStack(value, mostChannels());
}

size_t overwrittenUMats()
{
    return overwritten;
}

Input::Input(const Argument& given, Content content, Form form)
{
    const bool isList = form == SEQUENCE;
    const auto read = [&](nb::handle value) {
        HostArray array = readArray(given.with(value), content, form == SINGLE_OR_STACK);
        owners_.push_back(std::move(array.owner));
        return array.mat;
    };
    if (given.value.is_none()) {
        if (content == Content::PIXELS && !isList)
            value_ = Mat();
        return;
    }
    if (!isList) {
        if (isUMat(given.value))
            value_ = nb::cast<const UMat&>(given.value);
        else
            value_ = read(given.value);
        return;
    }

    const nb::tuple items = given.items("a sequence of arrays");
    std::vector<Mat> mats(items.size());
    std::vector<UMat> umats(holdsUMat(items) ? items.size() : 0);
    for (size_t i = 0; i < items.size(); ++i) {
        if (isUMat(items[i]))
            umats[i] = nb::cast<const UMat&>(items[i]);
        else if (!items[i].is_none())
            mats[i] = read(items[i]);
    }
    if (umats.empty()) {
        value_ = std::move(mats);
        return;
    }
    const WithoutGil released;
    for (size_t i = 0; i < umats.size(); ++i)
        if (!mats[i].empty())
            mats[i].copyTo(umats[i]);
    value_ = std::move(umats);
}

Input::operator cv::_InputArray() const
{
    return std::visit([](const auto& value) { return cv::_InputArray(value); }, value_);
}

void Input::detach()
{
    if (auto* const mat = std::get_if<Mat>(&value_))
        *mat = mat->clone();
    if (auto* const mats = std::get_if<std::vector<Mat>>(&value_))
        for (Mat& mat : *mats)
            mat = mat.clone();
}

void Input::upload()
{
    if (const auto* const mat = std::get_if<Mat>(&value_)) {
        UMat copy;
        {
            const WithoutGil released;
            mat->copyTo(copy);
        }
        value_ = copy;
    }
}

Output::Output(const Argument& given, Kind kind, bool onDevice) : given_(given), kind_(kind)
{
    if (kind == IMAGES) {
        if (given.value.is_none() ? onDevice : holdsUMat(given.items("a sequence or None")))
            value_ = std::vector<UMat>();
        else
            value_ = std::vector<Mat>();
    } else if (isUMat(given.value)) {
        value_ = nb::cast<const UMat&>(given.value);
    } else if (!given.value.is_none()) {
        HostArray array = kind == POINTS    ? openPoints(given)
                          : kind == GUESSES ? openGuesses(given)
                                            : openDestination(given);
        value_ = array.mat;
        owner_ = std::move(array.owner);
    } else if (onDevice) {
        value_ = UMat();
    }
    if (auto* const mat = std::get_if<Mat>(&value_))
        allocateAsArray(*mat);
}

Output::operator cv::_InputOutputArray()
{
    return std::visit([](auto& value) { return cv::_InputOutputArray(value); }, value_);
}

nb::object Output::result()
{
    if (const auto* const mat = std::get_if<Mat>(&value_))
        return resultArray(mat->empty() && kind_ != LIST ? Mat() : *mat, given_.value,
                           kind_ == POINTS);
    if (auto* const umat = std::get_if<UMat>(&value_)) {
        if (umat->empty() && kind_ != LIST)
            *umat = UMat();
        if (given_.value.is_none())
            return nb::cast(std::move(*umat));
        ++overwritten;
        nb::cast<UMat&>(given_.value) = *umat;
        return nb::borrow(given_.value);
    }
    if (const auto* const umats = std::get_if<std::vector<UMat>>(&value_))
        return Convert<std::vector<UMat>>::to(*umats);
    nb::list arrays;
    // A pyramid's first level is its source.
    for (const Mat& mat : std::get<std::vector<Mat>>(value_))
        arrays.append(views(mat, given_.first) ? nb::borrow(given_.first) : resultArray(mat));
    return nb::tuple(arrays);
}

} // namespace binding
