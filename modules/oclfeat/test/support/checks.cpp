// SPDX-License-Identifier: Apache-2.0
#include "../test_precomp.hpp"

namespace opencv_test {
namespace {

using testing::AssertionFailure;
using testing::AssertionSuccess;

std::string describe(const Mat& image)
{
    return text(image.size(), " ", typeToString(image.type()));
}

Mat_<double> valuesOf(const Mat& image)
{
    Mat values;
    image.convertTo(values, CV_64F);
    return values.reshape(1);
}

bool isWithin(double tolerance, double expected, double actual)
{
    return std::isnan(expected)   ? std::isnan(actual)
           : std::isinf(expected) ? actual == expected
                                  : std::abs(actual - expected) <= tolerance;
}

bool isFloat(int depth)
{
    return depth == CV_32F || depth == CV_64F;
}

//! What the contract allows a result of this depth: the bound, but 1 for an inexact integer.
double toleranceOf(const reference::Answer& answer, int depth)
{
    return isFloat(depth) ? answer.bound : std::ceil(answer.bound);
}

AssertionResult ranOn(oclfeat::Backend backend)
{
    const String reason = oclfeat::lastFallbackReason();
    if (oclfeat::lastBackend() == backend && reason.empty() == (backend == oclfeat::BACKEND_OPENCL))
        return AssertionSuccess();
    const char* const names[] = {"BACKEND_NONE", "BACKEND_CPU", "BACKEND_OPENCL"};
    return AssertionFailure() << names[oclfeat::lastBackend()] << " with reason \"" << reason
                              << "\", expected " << names[backend];
}

} // namespace

std::vector<Memory> pathsAtHand()
{
    return {std::begin(bothPaths), std::end(bothPaths) - (isWithoutDevice() ? 1 : 0)};
}

AssertionResult ranOnDevice()
{
    requireDevice();
    return ranOn(oclfeat::BACKEND_OPENCL);
}

AssertionResult ranOnCpu()
{
    return ranOn(oclfeat::BACKEND_CPU);
}

AssertionResult ranIn(Memory memory)
{
    return memory == Memory::Host ? ranOnCpu() : ranOnDevice();
}

AssertionResult sameBits(const Mat& expected, InputArray actual)
{
    const Mat result = downloaded(actual);
    if (result.size() != expected.size() || result.type() != expected.type())
        return AssertionFailure() << describe(result) << ", expected " << describe(expected);
    for (int y = 0; y < result.rows; ++y)
        if (std::memcmp(expected.ptr(y), result.ptr(y), result.cols * result.elemSize()) != 0)
            return AssertionFailure() << "the bits of row " << y << " differ; "
                                      << within(0, expected, result).message();
    return AssertionSuccess();
}

AssertionResult within(double tolerance, const Mat& expected, InputArray actual)
{
    const Mat result = downloaded(actual);
    if (result.size() != expected.size() || result.channels() != expected.channels())
        return AssertionFailure() << describe(result) << ", expected " << describe(expected);
    const Mat_<double> wanted = valuesOf(expected);
    const Mat_<double> got = valuesOf(result);
    int wrong = 0;
    std::string first;
    for (int y = 0; y < got.rows; ++y)
        for (int x = 0; x < got.cols; ++x) {
            if (isWithin(tolerance, wanted(y, x), got(y, x)))
                continue;
            if (wrong++ == 0)
                first = text(Point(x / result.channels(), y), " channel ", x % result.channels(),
                             " is ", got(y, x), ", expected ", wanted(y, x));
        }
    if (wrong == 0)
        return AssertionSuccess();
    return AssertionFailure() << wrong << " of " << got.total() << " values are off by more than "
                              << tolerance << "; the first, " << first;
}

double mutualTolerance(const reference::Answer& answer, int depth)
{
    return std::max(toleranceOf(answer, depth), 2 * answer.bound);
}

AssertionResult meets(const reference::Answer& answer, InputArray actual)
{
    Mat expected = answer.value.clone();
    if (!isFloat(actual.depth())) {
        // convertTo saturates only what fits an int.
        for (double& value : Mat_<double>(expected.reshape(1)))
            value = std::clamp<double>(value, INT_MIN, INT_MAX);
        expected.convertTo(expected, actual.depth());
    }
    return within(toleranceOf(answer, actual.depth()), expected, actual);
}

std::string spelled(const KeyPoint& k)
{
    return text(k.pt, " response ", k.response, " octave ", k.octave, " size ", k.size, " angle ",
                k.angle, " class ", k.class_id);
}

std::string spelled(const Track& t)
{
    Point rightBits; // Which tell one NaN from another.
    std::memcpy(&rightBits.x, &t.right.x, sizeof(float));
    std::memcpy(&rightBits.y, &t.right.y, sizeof(float));
    return text("id ", t.id, ", age ", t.age, ", at ", t.point, " from ", t.previous, ", right ",
                t.right, " ", rightBits, ", quality ", t.quality);
}

std::string spelled(const std::vector<DMatch>& list)
{
    std::string all;
    for (const DMatch& m : list)
        all += text("(", m.queryIdx, " to ", m.imgIdx, ":", m.trainIdx, " at ", m.distance, ")");
    return all;
}

AssertionResult isRefused(const std::string& cause, const std::function<void()>& call)
{
    try {
        call();
    } catch (const cv::Exception& error) {
        return AssertionResult(error.err.find(cause) != std::string::npos)
               << '"' << error.err << "\" does not name " << cause;
    }
    return testing::AssertionFailure() << "nothing was thrown for " << cause;
}

} // namespace opencv_test
