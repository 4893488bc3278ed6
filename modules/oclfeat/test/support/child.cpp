// SPDX-License-Identifier: Apache-2.0
#include "../test_precomp.hpp"

#include <cstdio>

#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace opencv_test {

#ifndef _WIN32
namespace {

std::string shellWord(const std::string& word)
{
    std::string quoted = "'";
    for (const char letter : word)
        quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
    return quoted + "'";
}

// Read before OpenCL starts: some ICD loaders cut this variable at its first colon, in place.
const std::string driversAtStart = environmentValue("OCL_ICD_FILENAMES");

} // namespace
#endif

bool inChild()
{
    return !environmentValue("OCLFEAT_TEST_CHILD").empty();
}

std::string runInChild(const std::map<std::string, std::string>& environment)
{
#ifdef _WIN32
    CV_UNUSED(environment);
    throw SkipTestException("child processes need a POSIX shell");
#else
    requireDevice();
    const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
    // A shard would skip the test, and a report file would be overwritten.
    std::string command = "unset GTEST_TOTAL_SHARDS GTEST_SHARD_INDEX GTEST_OUTPUT; "
                          "OCLFEAT_TEST_CHILD=1 ";
    if (!driversAtStart.empty())
        command += "OCL_ICD_FILENAMES=" + shellWord(driversAtStart) + " ";
    for (const auto& [name, value] : environment)
        command += name + "=" + shellWord(value) + " ";
    command += shellWord(programPath) + " --gtest_color=no --gtest_filter=" +
               shellWord(std::string(test.test_case_name()) + "." + test.name()) + " 2>&1";

    FILE* pipe = popen(command.c_str(), "r"); // NOLINT(bugprone-command-processor): all quoted
    CV_Assert(pipe != nullptr);
    std::string output;
    for (int letter = std::fgetc(pipe); letter != EOF; letter = std::fgetc(pipe))
        output += static_cast<char>(letter);
    const int status = pclose(pipe);
    EXPECT_TRUE(status == 0 && output.find("[  PASSED  ] 1 test") != std::string::npos)
        << command << "\nended with status " << status << " and printed:\n"
        << output;
    return output;
#endif
}

void expectInFork(const std::function<void()>& checks)
{
#ifdef _WIN32
    CV_UNUSED(checks);
    throw SkipTestException("there is no fork");
#else
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child == 0) {
        alarm(120);
        EXPECT_NO_THROW(checks());
        std::fflush(nullptr);
        _exit(testing::Test::HasFailure() ? 1 : 0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(0, status);
#endif
}

} // namespace opencv_test
