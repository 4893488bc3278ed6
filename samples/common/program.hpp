// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace samples {

/// A mistake on the command line.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// An option, given as `--name=VALUE` or `--name VALUE`, or a switch, given as `--name`.
struct Option {
    bool needsValue() const { return !placeholder.empty() && placeholder.front() != '['; }

    std::string name;
    std::string
        placeholder; ///< Empty for a switch, or like "[=LIST]" for one that may have a value.
    std::string help;
    std::string defaultValue; ///< Empty if it has none.
};

/// What `--help` prints, and which options the program takes.
struct Usage {
    std::string synopsis;
    std::string description;
    std::vector<Option> options;
};

/// A command line. cv::CommandLineParser takes no list of files and ignores misspelt options.
class Arguments {
public:
    /// Throws UsageError for an option that is unknown or has no value.
    Arguments(const std::vector<std::string>& words, const Usage& usage);

    const std::vector<std::string>& operands() const { return operands_; }
    bool wantsHelp() const { return wantsHelp_; }
    bool has(const std::string& name) const { return values_.count(name) != 0; }
    const std::string& text(const std::string& name) const { return values_.at(name); }
    /// Throws UsageError unless the value is a whole number from `lowest` to `highest`.
    int integer(const std::string& name, int lowest, int highest) const;

private:
    std::vector<std::string> operands_;
    std::map<std::string, std::string> values_;
    bool wantsHelp_ = false;
};

/// One line, without the source position that cv::Exception::what() holds.
std::string describe(const std::exception& error);

/// Prints one line on the standard error and makes runProgram return 1; the program goes on.
void reportFailure(const std::string& message);

/// Runs `work`, and reports what it throws as a failure that names `subject`.
void attempt(const std::string& subject, const std::function<void()>& work);

/// The whole of main. Returns 0, 1 after any failure, or 2 after a UsageError.
int runProgram(int argc, const char* const* argv, Usage (*usage)(), void (*body)(const Arguments&));

} // namespace samples
