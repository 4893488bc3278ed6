// SPDX-License-Identifier: Apache-2.0
#include "pyramid/reduce.hpp"

#include "call/dispatch.hpp"
#include "cpu/planes.hpp"

#include <opencv2/core/utils/trace.hpp>
#include <opencv2/oclfeat/limits.hpp>

namespace cv::oclfeat {
namespace {

using pyramid::PyramidRule;

PyramidRule checkedRule(const char* function, InputArray src, int borderType,
                        PyramidConvention convention)
{
    checkImageOrStack(function, "src", src);
    checkUsualDepth(function, "the depth of src", src.depth());
    checkRange(function, "convention", convention, PYR_OPENCV, PYR_ARM_COMPUTE);
    OCLFEAT_REQUIRE(function, convention == PYR_OPENCV || src.type() == CV_8UC1,
                    "src is %s; PYR_ARM_COMPUTE takes CV_8UC1", typeToString(src.type()).c_str());
    return {checkedBorder(function, borderType).type, convention};
}

Size checkedSize(const char* function, Size source, Size wanted, PyramidRule rule)
{
    const Size half = pyramid::halved(source);
    if (wanted.width >= 0 && wanted.height >= 0 && wanted.empty())
        return half;
    const auto isClose = [](int64 side, int sourceSide) {
        return side > 0 && std::abs(2 * side - sourceSide) <= 2;
    };
    OCLFEAT_REQUIRE(
        function,
        rule.convention == PYR_OPENCV
            ? isClose(wanted.width, source.width) && isClose(wanted.height, source.height)
            : wanted == half,
        "dstsize is %dx%d for a %dx%d source; use %dx%d%s", wanted.width, wanted.height,
        source.width, source.height, half.width, half.height,
        rule.convention == PYR_OPENCV ? ", or sides whose double is within 2 of it" : "");
    return wanted;
}

Extent halved(Extent extent)
{
    return extent.with(pyramid::halved(extent.size));
}

void pyrDownOnDevice(const Input& source, OutputArray dst, Extent extent, PyramidRule rule)
{
    device::requireDeviceType(source.type());
    Batch batch(dst);
    const View src = device::isolatedView(batch, source);
    device::Output output(dst, extent, src.type, {&src});
    pyramid::reduceOnDevice(batch, {src, output.view()}, rule);
    output.commit(batch);
    batch.leave();
}

/// Fills and commits `count` levels. One core takes a plane through all, while it is in the cache.
void reducePlanes(const Mat& source, cpu::HostOutput* levels, int count, PyramidRule rule)
{
    cpu::forEachPlane(extentOf(source), [&](int plane) {
        Mat previous = cpu::planeOf(source, plane);
        for (int level = 0; level < count; ++level) {
            Mat next = cpu::planeOf(levels[level].mat(), plane);
            pyramid::reduceOnCpu(previous, next, rule);
            previous = std::move(next);
        }
    });
    for (int level = 0; level < count; ++level)
        levels[level].commit();
}

void pyrDownOnCpu(const Input& source, OutputArray dst, Extent extent, PyramidRule rule)
{
    const Mat src = source.host();
    cpu::HostOutput output(dst, extent, source.type(), {&src});
    reducePlanes(src, &output, 1, rule);
}

/// Replaces level 0's header, since copying into it could overwrite an earlier call's source.
void setFirstLevel(const Input& source, OutputArrayOfArrays dst)
{
    if (dst.isUMatVector() && source.umat()) {
        dst.getUMatRef(0) = *source.umat();
    } else if (dst.isUMatVector()) {
        dst.getUMatRef(0).release();
        // OpenCV's upload ignores the gaps between a stack's planes.
        const Mat image = source.host();
        (image.isContinuous() ? image : image.clone()).copyTo(dst.getUMatRef(0));
    } else {
        dst.getMatRef(0) = source.umat() ? source.host().clone() : source.host();
    }
}

void pyramidOnDevice(const Input& source, OutputArrayOfArrays dst, int maxlevel, PyramidRule rule)
{
    device::requireDeviceType(source.type());
    Batch batch(dst);
    // The first level is the source itself, or a new image: an old one may be an earlier source.
    const UMat first =
        source.umat() ? *source.umat() : device::allocateImage(source.extent(), source.type());
    std::vector<View> levels{{first, source.umat() ? ACCESS_READ : ACCESS_WRITE}};
    if (!source.umat())
        device::uploadPlanes(batch, source.host(), levels.front());

    std::vector<device::Output> outputs;
    levels.reserve(maxlevel + 1);
    outputs.reserve(maxlevel);
    dst.create(maxlevel + 1, 1, source.type());
    for (int level = 1; level <= maxlevel; ++level) {
        outputs.push_back(
            {dst, halved(levels.back().extent()), source.type(), {levels.data()}, level});
        levels.push_back(outputs.back().view());
    }
    pyramid::reduceOnDevice(batch, levels, rule);
    for (device::Output& output : outputs)
        output.commit(batch);
    if (dst.isUMatVector()) {
        dst.getUMatRef(0) = first;
    } else {
        dst.getMatRef(0).release();
        device::returnCopy(batch, levels.front(), dst, 0);
    }
    batch.leave();
}

void pyramidOnCpu(const Input& source, OutputArrayOfArrays dst, int maxlevel, PyramidRule rule)
{
    dst.create(maxlevel + 1, 1, source.type());
    setFirstLevel(source, dst);
    const Input first(dst, 0);
    const Mat src = first.host();
    std::vector<cpu::HostOutput> levels;
    levels.reserve(maxlevel);
    for (int level = 1; level <= maxlevel; ++level) {
        const Mat& previous = levels.empty() ? src : levels.back().mat();
        levels.push_back(
            {dst, halved(extentOf(previous)), source.type(), {&src, &previous}, level});
    }
    reducePlanes(src, levels.data(), maxlevel, rule);
}

} // namespace

void pyrDown(InputArray src, OutputArray dst, const Size& dstsize, int borderType,
             PyramidConvention convention)
{
    CV_TRACE_FUNCTION();
    Call call("pyrDown");
    const PyramidRule rule = checkedRule(call.name, src, borderType, convention);
    const Input source(src);
    const Extent extent =
        source.extent().with(checkedSize(call.name, source.size(), dstsize, rule));
    checkDestination(call.name, dst, extent, source.type());
    call.dispatch(
        src.isUMat() || dst.isUMat(), [&] { pyrDownOnDevice(source, dst, extent, rule); },
        [&] { pyrDownOnCpu(source, dst, extent, rule); });
}

void buildPyramid(InputArray src, OutputArrayOfArrays dst, int maxlevel, int borderType,
                  PyramidConvention convention)
{
    CV_TRACE_FUNCTION();
    Call call("buildPyramid");
    const PyramidRule rule = checkedRule(call.name, src, borderType, convention);
    checkRange(call.name, "maxlevel", maxlevel, 0, MAX_LEVELS);
    checkImageList(call.name, "dst", dst, maxlevel + 1, src.type());
    const Input source(src);
    call.dispatch(
        src.isUMat() || dst.isUMatVector(), [&] { pyramidOnDevice(source, dst, maxlevel, rule); },
        [&] { pyramidOnCpu(source, dst, maxlevel, rule); });
}

} // namespace cv::oclfeat
