#include "base/text.hpp"
#include "cli/command_line.hpp"
#include "cli/views/output.hpp"

#include <algorithm>
#include <utility>

namespace pest {
namespace {

constexpr std::size_t help_width = 100;

using HelpEntries = std::vector<std::pair<std::string, std::string>>;

// A heading over two columns; a term too long for the first has its meaning on the next line.
std::string help_section(std::string_view heading, const HelpEntries& entries, bool colour) {
    constexpr std::size_t widest_term = 48;
    std::size_t column = 0;
    for (const auto& [term, meaning] : entries)
        column = std::max(column, term.size() <= widest_term ? term.size() + 4 : 6);
    std::string text = '\n' + styled(heading, Style::bold, colour) + '\n';
    for (const auto& [term, meaning] : entries) {
        std::string lead = "  " + term;
        if (term.size() > widest_term || meaning.empty())
            text += std::exchange(lead, "") + '\n';
        if (!meaning.empty())
            for (const std::string& line : wrap_text(meaning, help_width - column))
                text += fmt::format("{:{}}{}\n", std::exchange(lead, ""), column, line);
    }
    return entries.empty() ? "" : text;
}

} // namespace

std::string usage_of(const Command& command) {
    std::vector<std::string> words{"pest", command.name};
    words.insert(words.end(), command.operands.begin(), command.operands.end());
    if (!command.options.empty())
        words.emplace_back("[OPTION]...");
    if (!command.after_dashes.empty())
        words.push_back(fmt::format("[-- {}]", command.after_dashes));
    return join(words, " ");
}

std::string help_for(const Command& command) {
    std::string text =
        fmt::format("{}\n\n{} {}\n", command.summary, paint("Usage:", Style::bold), usage_of(command));
    for (const std::string_view paragraph : split_words(command.description, "\n"))
        text += '\n' + join(wrap_text(paragraph, help_width), "\n") + '\n';
    HelpEntries options;
    for (const Option& option : command.options)
        options.emplace_back(trim(fmt::format("--{} {}", option.name, option.value)),
                             option.help + (option.repeatable ? " (repeatable)" : ""));
    HelpEntries examples;
    for (const Example& example : command.examples)
        examples.emplace_back(example.command, example.effect);
    const bool colour = output_screen().colour;
    return text + help_section("Options:", options, colour) + help_section("Examples:", examples, colour);
}

std::string overall_help(bool colour) {
    HelpEntries summaries;
    for (const Command& command : commands())
        summaries.emplace_back(command.name, command.summary);
    const HelpEntries examples{{"pest list", "the built-in modules"},
                               {"pest run triangle", "which strategies find which faults"},
                               {"pest run triangle --suite my-tests.txt", "which faults your own tests find"},
                               {"pest show triangle 231_v1 --diff", "one fault, beside the correct code"},
                               {"pest try triangle 5 5 5", "one input on the oracle and every variant"},
                               {"pest run --help", "a command's options and examples"}};
    return fmt::format("PEST measures which ways of testing find faults.\n\n{} pest COMMAND [ARGUMENT]...\n"
                       "       pest --help | --version\n{}{}\n"
                       "Exit status: 0 done, 1 a check failed, 2 bad usage or input, 70 a fault in PEST.\n",
                       styled("Usage:", Style::bold, colour), help_section("Commands:", summaries, colour),
                       help_section("Examples:", examples, colour));
}

} // namespace pest
