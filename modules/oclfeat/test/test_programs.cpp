// SPDX-License-Identifier: Apache-2.0
// The macros that pass between the host and the OpenCL programs.

#if defined __GNUC__ && !defined __clang__
// GCC 12 reports this inside <regex> when it builds for AddressSanitizer.
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#include "test_precomp.hpp"

#include "support/child.hpp"
#include "support/driver.hpp"
#include "support/environment.hpp"
#include "support/jobs.hpp"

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
    if (!inChild()) {
        runInChild({{"OPENCV_OPENCL_CACHE_ENABLE", "0"}});
        return;
    }
    RNG rng = seededRng();
    const std::vector<Job> jobs = allJobs(rng);
    const std::vector<BuiltProgram> programs = programsBuiltBy([&] {
        for (const Job& job : jobs)
            job.start(uploaded(job.source), Memory::Device);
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
    }

    // NVIDIA's compiler makes pointers generic, as OpenCL 2 does, but not array parameters.
    for (const BuiltProgram& program : programs)
        EXPECT_EQ(std::string::npos, program.source.find("[]["))
            << "a parameter must be a pointer to rows, not an array of them";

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

} // namespace
} // namespace opencv_test
