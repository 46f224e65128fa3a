#include "cli/command_line.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <cctype>

namespace pest {
namespace {

namespace po = boost::program_options;

// Short options are off, so that -3 is a number; -j and -p alone are habits too strong to refuse.
std::vector<po::option> read_short_option(std::vector<std::string>& words) {
    if (!words[0].starts_with("-j") && words[0] != "-p")
        return {};
    po::option option(words[0] == "-p" ? "build" : "jobs", {});
    option.original_tokens = {words[0]};
    if (words[0].size() > 2)
        option.value = {words[0].substr(2)};
    words.erase(words.begin());
    return {option};
}

std::vector<po::option> read_options(const Command& command, const std::vector<std::string>& words) {
    po::options_description known;
    for (const Option& option : command.options) {
        if (option.value.empty())
            known.add_options()(option.name.c_str(), "");
        else
            known.add_options()(option.name.c_str(), new po::untyped_value(false), "");
    }
    namespace style = po::command_line_style;
    try {
        return po::command_line_parser(words)
            .options(known)
            .style(style::allow_long | style::long_allow_adjacent | style::long_allow_next)
            .extra_style_parser(read_short_option)
            .allow_unregistered()
            .run()
            .options;
    } catch (const po::error& error) {
        fail("{}; see pest {} --help", error.what(), command.name);
    }
}

[[noreturn]] void refuse_option(const Command& command, std::string_view word) {
    std::vector<std::string> names{"--help"};
    for (const Option& option : command.options)
        names.push_back("--" + option.name);
    word = word.substr(0, word.find('='));
    const bool may_be_passed_on = !word.starts_with("--") && !command.after_dashes.empty();
    fail("{} has no option {}{}", command.name, word,
         may_be_passed_on ? fmt::format("; put {} after --", command.after_dashes)
                          : did_you_mean(word, names));
}

void check_operand_count(const Command& command, const std::vector<std::string>& given) {
    bool any_number = false;
    for (std::size_t i = 0; i < command.operands.size(); ++i) {
        const std::string& operand = command.operands[i];
        if (i >= given.size() && !operand.starts_with('['))
            fail("{} needs {}\nusage: {}", command.name, trim(operand, "."), usage_of(command));
        any_number = any_number || operand.find("...") != operand.npos;
    }
    if (!any_number && given.size() > command.operands.size())
        fail("unexpected argument \"{}\"\nusage: {}", given[command.operands.size()], usage_of(command));
}

} // namespace

Arguments parse_arguments(const Command& command, std::vector<std::string> words) {
    const auto dashes = std::find(words.begin(), words.end(), "--");
    if (std::any_of(words.begin(), dashes,
                    [](const std::string& word) { return word == "--help" || word == "-h"; }))
        return {.options = {{"help", {""}}}};
    std::vector<std::string> rest(dashes == words.end() ? dashes : dashes + 1, words.end());
    words.erase(dashes, words.end());

    Arguments arguments;
    for (const po::option& given : read_options(command, words)) {
        const std::string value = given.value.empty() ? "" : given.value[0];
        const auto option = std::find_if(command.options.begin(), command.options.end(),
                                         [&](const Option& known) { return known.name == given.string_key; });
        if (given.string_key.empty()) {
            if (value.starts_with('-') && std::isalpha(static_cast<unsigned char>(value[1])))
                refuse_option(command, value);
            arguments.operands.push_back(value);
        } else if (option == command.options.end()) {
            refuse_option(command, given.original_tokens.at(0));
        } else if (value.starts_with("--") &&
                   given.original_tokens.size() > 1) { // but --sbatch=--time=5 is meant
            fail("--{} needs its {} before {}", option->name, option->value, value);
        } else if (!option->repeatable && arguments.text(option->name).value_or(value) != value) {
            fail("--{} is given twice; it takes one {}", option->name, option->value);
        } else {
            arguments.options[option->name].push_back(value);
        }
    }
    if (command.after_dashes.empty())
        arguments.operands.insert(arguments.operands.end(), rest.begin(), rest.end());
    else
        arguments.after_dashes = std::move(rest);
    check_operand_count(command, arguments.operands);

    // Refuse a mistyped value now, and not after the work is done.
    if (std::any_of(command.options.begin(), command.options.end(),
                    [](const Option& option) { return option.help == format_option().help; }))
        arguments.format();
    arguments.jobs();
    arguments.seed();
    return arguments;
}

} // namespace pest
