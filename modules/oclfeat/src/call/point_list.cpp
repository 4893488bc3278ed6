// SPDX-License-Identifier: Apache-2.0
#include "call/point_list.hpp"

namespace cv::oclfeat {

PointOutput::PointOutput(const char* function, const char* name, OutputArray destination, int count,
                         int valueType, const Input* like)
    : dst(destination), size(1, count), type(valueType), entryType(valueType)
{
    const auto refuseUnless = [&](bool fits) {
        OCLFEAT_REQUIRE(function, fits,
                        "%s cannot take %d values of %s; give a Mat, a UMat or a vector of such",
                        name, count, typeToString(valueType).c_str());
    };
    refuseUnless(dst.needed() && !dst.isMatVector() && !dst.isUMatVector() &&
                 dst.kind() != _InputArray::STD_VECTOR_VECTOR);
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
    if (dst.empty() || dst.size() != size || dst.type() != type)
        dst.create(size, type);
    const Mat to = dst.getMat();
    Mat(to.dims, to.size.p, type, const_cast<void*>(values)).copyTo(to);
}

} // namespace cv::oclfeat
