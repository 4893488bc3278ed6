// SPDX-License-Identifier: Apache-2.0
#include "common/program.hpp"

#include "common/files.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <charconv>
#include <climits>
#include <csignal>
#include <iostream>

namespace samples {
namespace {

bool anyFailure = false;

std::string withDefault(const std::string& help, const std::string& value)
{
    return value.empty() ? help : help + " (default: " + value + ')';
}

/// CLI11 takes whatever follows for a missing value: the picture, in `--out= a.png`.
void requireValues(const CLI::App& app, const std::vector<std::string>& words)
{
    for (auto word = words.begin(); word != words.end() && *word != "--"; ++word) {
        const std::string name = word->substr(0, word->find('='));
        const CLI::Option* const option = app.get_option_no_throw(name);
        const std::string next = word + 1 != words.end() ? word[1] : "";
        if (option != nullptr && option->get_items_expected_min() > 0 &&
            (*word == name ? next.empty() || next.rfind("--", 0) == 0 : *word == name + '='))
            throw UsageError(name + " needs a value");
    }
}

} // namespace

void CommandLine::text(const std::string& form, std::string& value, const std::string& help)
{
    const size_t end = form.find_first_of("[=");
    const std::string name = form.substr(0, end);
    const auto bareIsAll = [](const std::string& text) { return text == "true" ? "all" : text; };
    if (form[end] == '[')
        app.add_flag(name, value, help)->transform(bareIsAll)->option_text(form.substr(end));
    else
        app.add_option(name, value, withDefault(help, value))->option_text(form.substr(end + 1));
}

void CommandLine::number(const std::string& name, int& value, int lowest, int highest,
                         const std::string& help)
{
    const auto take = [=, &value](const std::string& text) {
        value = wholeNumber(name, text, lowest, highest);
    };
    const std::string shown = value >= lowest && value != INT_MAX ? std::to_string(value) : "";
    app.add_option_function<std::string>(name, take, withDefault(help, shown))->option_text("N");
}

void CommandLine::flag(const std::string& name, bool& value, const std::string& help)
{
    app.add_flag(name, value, help);
}

void CommandLine::needs(const std::string& name, const std::string& other)
{
    app.get_option(name)->needs(other);
}

void CommandLine::excludes(const std::string& name, const std::vector<std::string>& others)
{
    for (const std::string& other : others)
        app.get_option(name)->excludes(other);
}

std::vector<fs::path> CommandLine::parse(const std::string& synopsis,
                                         const std::string& description)
try {
    requireValues(app, words);
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
    // The operands are what is left over, since a positional list would unpack the name "[a,b]".
    std::vector<fs::path> operands;
    bool optionsEnded = false;
    for (const std::string& word : app.remaining()) {
        if (optionsEnded || word.size() < 2 || word[0] != '-')
            operands.emplace_back(word);
        else if (word == "--")
            optionsEnded = true;
        else
            throw UsageError("unknown option " + word.substr(0, word.find('=')));
    }
    return operands;
} catch (const CLI::CallForHelp&) {
    std::cout << "Usage: " << app.get_name() << ' ' << synopsis << "\n\n"
              << description << '\n'
              << CLI::Formatter().make_groups(&app, CLI::AppFormatMode::Normal)
              << "\nOPENCV_OPENCL_DEVICE chooses the device: ':GPU:1', ':CPU:' or 'disabled'.\n";
    throw;
} catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
}

int wholeNumber(const std::string& name, const std::string& text, int lowest, int highest)
{
    const char* const end = text.data() + text.size();
    int number = 0;
    const auto parsed = std::from_chars(text.data(), end, number);
    if (parsed.ec != std::errc() || parsed.ptr != end || number < lowest || number > highest)
        throw UsageError(cv::format("%s is '%s'; give a whole number from %d to %d", name.c_str(),
                                    text.c_str(), lowest, highest));
    return number;
}

std::string describe(const std::exception& error)
{
    const auto* fromOpenCV = dynamic_cast<const cv::Exception*>(&error);
    std::string text = fromOpenCV != nullptr ? fromOpenCV->err : error.what();
    std::replace(text.begin(), text.end(), '\n', ' ');
    return text;
}

void reportFailure(const std::string& message)
{
    anyFailure = true;
    std::cerr << "error: " << message << '\n';
}

void attempt(const fs::path& subject, const std::function<void()>& work)
try {
    work();
} catch (const FileError& error) {
    reportFailure(error.what());
} catch (const std::exception& error) {
    reportFailure(subject.string() + ": " + describe(error));
}

} // namespace samples

int main(int argc, char** argv)
{
    using namespace samples;
#ifdef SIGXFSZ
    // A write past the limit on a file's size then fails, and does not end the process.
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
#endif
    try {
        CLI::App app("", fs::path(argv[0]).stem().string());
        app.allow_extras()->allow_windows_style_options(false)->option_defaults()->take_last();
        CommandLine line{app, {argv + 1, argv + argc}};
        run(line);
    } catch (const CLI::CallForHelp&) { // NOLINT(bugprone-empty-catch): the help is printed.
    } catch (const UsageError& error) {
        reportFailure(describe(error) + " (see --help)");
        return 2;
    } catch (const std::exception& error) {
        reportFailure(describe(error));
    }
    if (!std::cout.flush())
        reportFailure("the standard output cannot be written");
    return anyFailure ? 1 : 0;
}
