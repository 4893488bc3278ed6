// SPDX-License-Identifier: Apache-2.0
// The library's constants, and those of OpenCV's that its functions take.
#include "cv2.hpp"
#include "module.hpp"

#include <opencv2/imgproc.hpp>
#include <opencv2/oclfeat.hpp>

// A name and its value, found where the table's scope finds it.
#define NAMED(constant) Constant(#constant, static_cast<int>(constant))

namespace binding {
namespace {

using Constant = std::pair<const char*, int>;

void add(nb::module_& module, std::initializer_list<Constant> constants,
         const cv::String& prefix = "")
{
    for (const auto& [name, value] : constants)
        module.attr((prefix + name).c_str()) = value;
}

void addOurs(nb::module_& module)
{
    using namespace cv::oclfeat;
    add(module, {NAMED(BACKEND_NONE), NAMED(BACKEND_CPU), NAMED(BACKEND_OPENCL)});
    add(module, {NAMED(PYR_OPENCV), NAMED(PYR_ARM_COMPUTE)});
    add(module, {NAMED(TIES_DROP), NAMED(TIES_KEEP), NAMED(TIES_FIRST)});
    add(module, {NAMED(RESPONSE_FAST), NAMED(RESPONSE_MIN_EIGEN), NAMED(RESPONSE_HARRIS)});
    add(module, {NAMED(FLOW_USE_INITIAL), NAMED(FLOW_MIN_EIGENVALUES), NAMED(FLOW_NORMALIZED)});
    add(module, {NAMED(EQUALIZE_NONE), NAMED(EQUALIZE_HISTOGRAM), NAMED(EQUALIZE_CLAHE)});
    add(module, {NAMED(TILE_REGISTERS), NAMED(TILE_LOOPS), NAMED(TILE_STAGED)});
    add(module, {NAMED(MAX_KERNEL_SIZE),
                 NAMED(MAX_DEVICE_KERNEL_SIZE),
                 NAMED(MAX_APERTURE_SIZE),
                 NAMED(MAX_DEVICE_APERTURE_SIZE),
                 NAMED(MAX_BLOCK_SIZE),
                 NAMED(MAX_DEVICE_BLOCK_SIZE),
                 NAMED(MAX_LEVELS),
                 NAMED(MAX_CELLS),
                 NAMED(MAX_IMAGE_SIDE),
                 NAMED(MAX_PLANES),
                 NAMED(MAX_WINDOW_SIZE),
                 NAMED(MAX_DEVICE_WINDOW_SIZE),
                 NAMED(MAX_TRACKS),
                 NAMED(MAX_CAMERAS),
                 NAMED(MAX_DETECTOR_RIG_PIXELS),
                 NAMED(MAX_SETTINGS_BYTES),
                 NAMED(MAX_DEVICE_ORB_PIXELS),
                 NAMED(MAX_DEVICE_DESCRIPTOR_SIZE),
                 NAMED(MAX_CLAHE_BINS),
                 NAMED(MAX_DETECTOR_PIXELS)});
}

void addOpenCVs(nb::module_& module)
{
    using namespace cv;
    add(module, {NAMED(BORDER_CONSTANT), NAMED(BORDER_REPLICATE), NAMED(BORDER_REFLECT),
                 NAMED(BORDER_WRAP), NAMED(BORDER_REFLECT_101), NAMED(BORDER_REFLECT101),
                 NAMED(BORDER_DEFAULT), NAMED(BORDER_ISOLATED)});
    add(module, {NAMED(FILTER_SCHARR)});
    add(module, {NAMED(NORM_L1), NAMED(NORM_L2), NAMED(NORM_L2SQR), NAMED(NORM_HAMMING),
                 NAMED(NORM_HAMMING2)});
    add(module,
        {{"USE_INITIAL_FLOW", oclfeat::FLOW_USE_INITIAL},
         {"LK_GET_MIN_EIGENVALS", oclfeat::FLOW_MIN_EIGENVALUES}},
        "OPTFLOW_");
    add(module, {{"HARRIS_SCORE", ORB::HARRIS_SCORE}, {"FAST_SCORE", ORB::FAST_SCORE}}, "ORB_");
    for (const char* prefix : {"TERM_CRITERIA_", "TermCriteria_"})
        add(module,
            {{"COUNT", TermCriteria::COUNT},
             {"MAX_ITER", TermCriteria::MAX_ITER},
             {"EPS", TermCriteria::EPS}},
            prefix);
    for (const char* prefix : {"DESCRIPTOR_MATCHER_BRUTEFORCE", "DescriptorMatcher_BRUTEFORCE"})
        add(module,
            {{"", DescriptorMatcher::BRUTEFORCE},
             {"_L1", DescriptorMatcher::BRUTEFORCE_L1},
             {"_SL2", DescriptorMatcher::BRUTEFORCE_SL2},
             {"_HAMMING", DescriptorMatcher::BRUTEFORCE_HAMMING},
             {"_HAMMINGLUT", DescriptorMatcher::BRUTEFORCE_HAMMINGLUT}},
            prefix);
    for (const char* prefix : {"FAST_FEATURE_DETECTOR_TYPE_", "FastFeatureDetector_TYPE_"})
        add(module,
            {{"5_8", FastFeatureDetector::TYPE_5_8},
             {"7_12", FastFeatureDetector::TYPE_7_12},
             {"9_16", FastFeatureDetector::TYPE_9_16}},
            prefix);
}

void addTypes(nb::module_& module)
{
    for (int depth = CV_8U; depth <= CV_16F; ++depth) {
        module.attr(cv::depthToString(depth)) = depth;
        for (int channels = 1; channels <= 4; ++channels) {
            const int type = CV_MAKETYPE(depth, channels);
            module.attr(cv::typeToString(type).c_str()) = typeCode(type);
        }
    }
}

} // namespace

void bindConstants(nb::module_& module)
{
    addOurs(module);
    addOpenCVs(module);
    addTypes(module);
}

void bindStockConstants(nb::module_& module)
{
    using namespace cv;
    add(module,
        {NAMED(COLOR_BGR2GRAY), NAMED(COLOR_BGRA2GRAY), NAMED(COLOR_RGB2GRAY),
         NAMED(COLOR_RGBA2GRAY), NAMED(COLOR_GRAY2BGR), NAMED(COLOR_GRAY2RGB), NAMED(COLOR_BGR2RGB),
         NAMED(COLOR_RGB2BGR), NAMED(COLOR_BGR2BGRA), NAMED(COLOR_BGRA2BGR), NAMED(COLOR_BGR2HSV),
         NAMED(COLOR_HSV2BGR), NAMED(COLOR_BGR2Lab), NAMED(COLOR_Lab2BGR), NAMED(COLOR_BGR2YCrCb),
         NAMED(COLOR_YCrCb2BGR)});
    add(module, {NAMED(INTER_NEAREST), NAMED(INTER_LINEAR), NAMED(INTER_CUBIC), NAMED(INTER_AREA),
                 NAMED(INTER_LANCZOS4), NAMED(INTER_LINEAR_EXACT), NAMED(WARP_INVERSE_MAP)});
    add(module,
        {NAMED(THRESH_BINARY), NAMED(THRESH_BINARY_INV), NAMED(THRESH_TRUNC), NAMED(THRESH_TOZERO),
         NAMED(THRESH_TOZERO_INV), NAMED(THRESH_OTSU), NAMED(THRESH_TRIANGLE)});
}

} // namespace binding
