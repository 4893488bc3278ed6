// SPDX-License-Identifier: Apache-2.0
// The OpenCL programs as text: their macros, and their arithmetic on other devices.

#if defined __GNUC__ && !defined __clang__
// GCC 12 reports this inside <regex> when it builds for AddressSanitizer.
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#include "test_precomp.hpp"

#include <regex>
#include <set>

namespace opencv_test {
namespace {

//! The first group of each match.
std::set<std::string> matchesIn(const std::string& source, const char* pattern)
{
    const std::regex expression(pattern);
    std::set<std::string> found;
    for (auto match = std::sregex_iterator(source.begin(), source.end(), expression);
         match != std::sregex_iterator(); ++match)
        found.insert((*match)[1]);
    return found;
}

// In a child, no program has been built yet.
TEST(Oclfeat_Programs, DeclareTheirMacrosAndRefuseAMissingOne)
{
    applyTestTag(CV_TEST_TAG_LONG);
    if (!isInOwnProcess({{"OPENCV_OPENCL_CACHE_ENABLE", "0"}}))
        return;
    const std::vector<Job> jobs = allJobs();
    const std::vector<BuiltProgram> programs = programsBuiltBy([&] {
        for (const Job& job : jobs)
            job.start(uploaded(job.source), Memory::Device);
        const Ptr<FeatureTracker> tracker = FeatureTracker::create();
        for (const Mat& frame : movingScene(rng, {75, 50}, 2))
            tracksOf(*tracker, Memory::Device, frame, frame);
    });
    ASSERT_GT(programs.size(), 12U);

    for (const auto& [source, options] : programs) {
        SCOPED_TRACE(source.substr(0, source.find('\n')) + options);
        const std::set<std::string> declared = matchesIn(source, R"(\nPARAMETER\((\w+)\))");
        const std::set<std::string> defined = matchesIn(source, R"(#define (\w+))");
        for (const std::string& given : matchesIn(options, R"(-D (\w+)=)"))
            EXPECT_EQ(1U, declared.count(given)) << given << " is given but not declared";
        for (const std::string& condition : matchesIn(source, R"(#(?:el)?if (.*))"))
            for (const std::string& name : matchesIn(condition, R"(\b([A-Z]\w+))"))
                EXPECT_GT(declared.count(name) + defined.count(name), 0U)
                    << name << " is silently 0";
        // NVIDIA's compiler makes pointers generic, as OpenCL 2 does, but not array parameters.
        EXPECT_EQ(std::string::npos, source.find("[]["))
            << "a parameter must be a pointer to rows, not an array of them";
    }

    // Only #if asks for this one.
    const auto filter = std::find_if(programs.begin(), programs.end(), [](const auto& program) {
        return program.options.find("BY_VALUE") != std::string::npos;
    });
    ASSERT_TRUE(filter != programs.end());
    String log;
    const cv::ocl::Program lacking(
        cv::ocl::ProgramSource(filter->source),
        std::regex_replace(filter->options, std::regex(R"(-D BY_VALUE=\d)"), ""), log);
    EXPECT_EQ(nullptr, lacking.ptr());
    EXPECT_NE(std::string::npos, log.find("BY_VALUE")) << log;
}

//! The values after the kernel `probe`, built as for a device without FMA, has replaced each.
UMat probed(const std::string& source, const Mat& values)
{
    cv::ocl::Kernel probe("probe", cv::ocl::ProgramSource(source),
                          "-D HAS_FMA=0 -D IS_MESA_GPU=0 -D IS_LLVMPIPE=0 -D CUDA_ARCH=0 "
                          "-D IN_RIG=0 -D FEW_REGISTERS=0 -D LOADS_UNALIGNED=0 -w");
    UMat results = uploaded(values);
    size_t items = values.total();
    CV_Assert(probe.args(cv::ocl::KernelArg::PtrReadWrite(results)).run(1, &items, nullptr, true));
    return results;
}

// Embedded devices may be 4 units off in a square root or a quotient.
TEST(Oclfeat_Programs, RootsAndQuotientsAreExactFromInexactOnes)
{
    if (!isInOwnProcess({{"OPENCV_OPENCL_CACHE_ENABLE", "0"}}))
        return;
    UMat unused;
    std::string source =
        programsBuiltBy([&] { oclfeat::equalizeHist(Mat::ones(8, 8, CV_8UC1), unused); })
            .at(0)
            .source;
    for (const std::string guess : {"int root = ", "int quotient = "})
        source.insert(source.find(guess) + guess.size(), "(int)get_global_id(0) % 9 - 4 + ");
    source += R"(
        __kernel void probe(__global float2* values)
        {
            const float2 in = values[get_global_id(0)];
            values[get_global_id(0)] = (float2)(exactRoot(in.x), exactQuotient(in.x, in.y));
        })";

    Mat_<Vec2f> values(1, 1 << 20);
    Mat_<Vec2f> expected(values.size());
    for (int i = 0; i < values.cols; ++i) {
        // Half of them lie next to a power of two.
        const auto draw = [&] {
            const int steps = oneIn(rng, 2) ? rng.uniform(0, 1 << 23) : rng.uniform(-8, 8);
            return std::ldexp(static_cast<float>((1 << 23) + steps), rng.uniform(-60, 30));
        };
        values(i) = {draw(), draw()};
        expected(i) = {std::sqrt(values(i)[0]), values(i)[0] / values(i)[1]};
    }
    EXPECT_TRUE(sameBits(expected, probed(source, values)));
}

// ORB's own program as a device without FMA builds it, with a kernel that calls its functions.
TEST(Oclfeat_Programs, OrbsArithmeticIsExactWithoutFma)
{
    if (!isInOwnProcess({{"OPENCV_OPENCL_CACHE_ENABLE", "0"}}))
        return;
    KeyPoints keypoints{{40, 40, 31, 0}};
    UMat rows;
    const std::vector<BuiltProgram> programs = programsBuiltBy([&] {
        oclfeat::ORB::create(1, 2, 1)->compute(Mat::ones(80, 80, CV_8UC1), keypoints, rows);
    });
    ASSERT_EQ(1U, programs.size());
    const std::string source = programs[0].source + R"(
        __kernel void probe(__global float4* values)
        {
            const float4 in = values[get_global_id(0)];
            const Direction direction = directionOf(in.z);
            values[get_global_id(0)] = (float4)(
                fused((float4)(in.x), blurWeight(get_global_id(0) % 4), (float4)(in.y)).x,
                direction.cosine, direction.sine, angleOf((int)in.w, (int)(in.z * 1000)));
        })";

    Mat_<Vec4f> values(1, 20000);
    Mat_<Vec4f> expected(values.size());
    const Mat_<float> weights = getGaussianKernel(7, 2, CV_32F);
    for (int i = 0; i < values.cols; ++i) {
        const auto blurred = [&] { return rng.uniform(0, 256) * weights(rng.uniform(0, 4)); };
        const Vec4f in(blurred() + blurred(), blurred(), rng.uniform(-400.F, 400.F),
                       static_cast<float>(rng.uniform(-400000, 400000)));
        const double radians = in[2] * static_cast<float>(CV_PI / 180);
        values(i) = in;
        expected(i) = {std::fma(in[0], weights(3 - i % 4), in[1]),
                       static_cast<float>(std::cos(radians)), static_cast<float>(std::sin(radians)),
                       fastAtan2(std::trunc(in[2] * 1000), in[3])};
    }
    EXPECT_TRUE(sameBits(expected, probed(source, values)));
}

} // namespace
} // namespace opencv_test
