// SPDX-License-Identifier: Apache-2.0
#include "call/point_list.hpp"

namespace cv::oclfeat {
namespace {

bool isOneArray(OutputArray dst)
{
    return dst.needed() && !isImageList(dst) && dst.kind() != _InputArray::STD_VECTOR_VECTOR;
}

} // namespace

PointOutput::PointOutput(const char* function, const char* name, OutputArray destination, int count,
                         int valueType, const Input* like)
    : dst(destination), size(1, count), type(valueType), entryType(valueType)
{
    const auto refuseUnless = [&](bool fits) {
        OCLFEAT_REQUIRE(function, fits,
                        "%s cannot take %d values of %s; give a Mat, a UMat or a vector of such",
                        name, count, typeToString(valueType).c_str());
    };
    refuseUnless(isOneArray(dst));
    const auto isList = [&](Size shape, int pixelType) {
        return pixelType == valueType ? shape == Size(1, count) || shape == Size(count, 1)
                                      : pixelType == CV_MAT_DEPTH(valueType) &&
                                            shape == Size(CV_MAT_CN(valueType), count);
    };
    if (!dst.empty() && dst.dims() <= 2 && isList(dst.size(), dst.type())) {
        size = dst.size();
        type = dst.type();
    } else if (like && !dst.fixedType()) {
        size = like->size();
        type = like->type();
    } else {
        refuseUnless(!dst.fixedSize() && (!dst.fixedType() || dst.type() == valueType));
    }
}

void PointOutput::deliver(const void* values) const
{
    if (dst.empty() || dst.dims() > 2 || dst.size() != size || dst.type() != type)
        dst.create(size, type);
    const Mat to = dst.getMat();
    Mat(to.dims, to.size.p, type, const_cast<void*>(values)).copyTo(to);
}

ListOutput::ListOutput(const char* function, const char* name, OutputArray destination,
                       int valueType)
    : dst(destination), type(valueType), function_(function), name_(name)
{
    OCLFEAT_REQUIRE(function,
                    isOneArray(dst) && (!dst.fixedType() || dst.channels() == CV_MAT_CN(type)),
                    "%s cannot take a list of %s; give a Mat, a UMat or a vector of such values",
                    name, typeToString(type).c_str());
}

void ListOutput::checkCount(int count) const
{
    const Extent extent = extentOf(dst);
    OCLFEAT_REQUIRE(function_,
                    !dst.fixedSize() || extent == Size(1, count) ||
                        (!dst.isUMat() && extent == Size(count, 1)),
                    "%s is fixed to %s, and %d were found; give a Mat, a UMat or a vector", name_,
                    extent.text().c_str(), count);
}

void ListOutput::deliver(const void* values, size_t count) const
{
    const auto rows = static_cast<int>(count);
    checkCount(rows);
    const int ownType = dst.fixedType() ? dst.type() : type;
    if (!dst.fixedSize())
        dst.create(rows, 1, ownType);
    if (count == 0)
        return;
    const Mat to = dst.getMat();
    Mat(to.dims, to.size.p, type, const_cast<void*>(values)).convertTo(to, ownType);
}

} // namespace cv::oclfeat
