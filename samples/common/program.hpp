// SPDX-License-Identifier: Apache-2.0
// The main of every program: its command line, its error messages and its exit status.
#pragma once

#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace samples {

/// A mistake on the command line.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Binds options to variables, whose values are the defaults. CLI11 does the parsing; its header is
/// slow to compile, so only program.cpp includes it.
struct CommandLine {
    /// `form` is as --help shows it: "--out=DIR", or "--sweep[=LIST]" if the bare option means all.
    void text(const std::string& form, std::string& value, const std::string& help);
    /// A value that is out of range or INT_MAX is not shown as a default.
    void number(const std::string& name, int& value, int lowest, int highest,
                const std::string& help);
    void flag(const std::string& name, bool& value, const std::string& help);
    void needs(const std::string& name, const std::string& other);
    void excludes(const std::string& name, const std::vector<std::string>& others);

    /// Sets the variables and returns the operands. After --help or a mistake it does not return.
    std::vector<std::filesystem::path> parse(const std::string& synopsis,
                                             const std::string& description);

    CLI::App& app;
    std::vector<std::string> words;
};

/// Throws UsageError unless `text` is decimal and in range. CLI11 would read 010 as eight.
int wholeNumber(const std::string& name, const std::string& text, int lowest, int highest);

/// One line, without the source position that cv::Exception::what() holds.
std::string describe(const std::exception& error);

/// Prints one line on the standard error and makes main return 1; the program goes on.
void reportFailure(const std::string& message);

/// Runs `work`, and reports what it throws as a failure that names `subject`.
void attempt(const std::filesystem::path& subject, const std::function<void()>& work);

/// Each program defines this. main calls it, and returns 0, 1 after any failure, or 2 after a
/// UsageError.
void run(CommandLine& line);

} // namespace samples
