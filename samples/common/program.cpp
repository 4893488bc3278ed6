// SPDX-License-Identifier: Apache-2.0
#include "common/program.hpp"

#include "common/files.hpp"

#include <algorithm>
#include <charconv>
#include <csignal>
#include <iomanip>
#include <iostream>

namespace samples {
namespace {

bool anyFailure = false;

void printHelp(const std::string& program, const Usage& usage)
{
    const auto printOption = [](const std::string& form, const std::string& help) {
        std::cout << "  " << std::left << std::setw(18) << form;
        for (const char letter : help)
            std::cout << letter << std::string(letter == '\n' ? 20 : 0, ' ');
        std::cout << '\n';
    };
    std::cout << "Usage: " << program << ' ' << usage.synopsis << "\n\n"
              << usage.description << "\n\nOptions:\n";
    for (const Option& option : usage.options) {
        const std::string& fallback = option.defaultValue;
        printOption("--" + option.name + (option.needsValue() ? "=" : "") + option.placeholder,
                    option.help + (fallback.empty() ? "" : " (default: " + fallback + ')'));
    }
    printOption("--help", "print this text");
    std::cout << "\nOPENCV_OPENCL_DEVICE chooses the device: ':GPU:1', ':CPU:' or 'disabled'.\n";
}

} // namespace

std::string describe(const std::exception& error)
{
    const auto* fromOpenCV = dynamic_cast<const cv::Exception*>(&error);
    std::string text = fromOpenCV != nullptr ? fromOpenCV->err : error.what();
    std::replace(text.begin(), text.end(), '\n', ' ');
    return text;
}

Arguments::Arguments(const std::vector<std::string>& words, const Usage& usage)
{
    for (const Option& option : usage.options) {
        if (!option.defaultValue.empty())
            values_[option.name] = option.defaultValue;
    }
    bool optionsEnded = false;
    for (size_t i = 0; i < words.size() && !wantsHelp_; ++i) {
        const std::string& word = words[i];
        if (optionsEnded || word.size() < 2 || word[0] != '-') {
            operands_.push_back(word);
        } else if (word == "--") {
            optionsEnded = true;
        } else if (word == "--help" || word == "-h") {
            wantsHelp_ = true;
        } else {
            const size_t equals = word.find('=');
            const std::string flag = word.substr(0, equals);
            const auto option =
                std::find_if(usage.options.begin(), usage.options.end(),
                             [&](const Option& known) { return "--" + known.name == flag; });
            if (option == usage.options.end())
                throw UsageError("unknown option " + flag);
            std::string value;
            if (equals != std::string::npos)
                value = word.substr(equals + 1);
            else if (option->needsValue() && i + 1 < words.size() &&
                     words[i + 1].rfind("--", 0) != 0)
                value = words[++i];
            if (value.empty() && option->needsValue())
                throw UsageError(flag + " needs a value");
            values_[option->name] = value;
        }
    }
}

int Arguments::integer(const std::string& name, int lowest, int highest) const
{
    const std::string& value = text(name);
    const char* const end = value.data() + value.size();
    int number = 0;
    const auto parsed = std::from_chars(value.data(), end, number);
    if (parsed.ec != std::errc() || parsed.ptr != end || number < lowest || number > highest) {
        throw UsageError(cv::format("--%s is '%s'; give a whole number from %d to %d", name.c_str(),
                                    value.c_str(), lowest, highest));
    }
    return number;
}

void reportFailure(const std::string& message)
{
    anyFailure = true;
    std::cerr << "error: " << message << '\n';
}

void attempt(const std::string& subject, const std::function<void()>& work)
{
    try {
        work();
    } catch (const FileError& error) {
        reportFailure(error.what());
    } catch (const std::exception& error) {
        reportFailure(subject + ": " + describe(error));
    }
}

int runProgram(int argc, const char* const* argv, Usage (*usage)(), void (*body)(const Arguments&))
{
#ifdef SIGXFSZ
    // A write past the limit on a file's size then fails, and does not end the process.
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
#endif
    try {
        const Arguments arguments({argv + 1, argv + argc}, usage());
        if (arguments.wantsHelp())
            printHelp(fs::path(argv[0]).stem().string(), usage());
        else
            body(arguments);
        if (!std::cout.flush())
            reportFailure("the standard output cannot be written");
    } catch (const UsageError& error) {
        reportFailure(describe(error) + " (see --help)");
        return 2;
    } catch (const std::exception& error) {
        reportFailure(describe(error));
    }
    return anyFailure ? 1 : 0;
}

} // namespace samples
