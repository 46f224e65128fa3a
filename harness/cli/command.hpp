// A command of the pest program. Each is one file, which registers it:
//
//   const RegisterCommand list_command({.name = "list",
//                                       .summary = "List the modules, or one module's variants",
//                                       .operands = {"[MODULE]"},
//                                       .options = {format_option(), {"class", "CODE", "only this class"}},
//                                       .examples = {{"pest list triangle", "its variants"}},
//                                       .run = run_list});
#pragma once

#include "base/error.hpp"
#include "base/table.hpp"

#include <map>

namespace pest {

struct Option {
    std::string name;  // without its dashes
    std::string value; // what help calls the value, such as FILE; empty for a switch
    std::string help;
    bool repeatable = false;
};

// Options that mean the same in every command that takes them.
Option format_option();
Option jobs_option();
Option seed_option();
std::vector<Option> operator+(std::vector<Option> first, const std::vector<Option>& second);

// A parsed command line. A value that is not what was asked for is an Error that names the option.
struct Arguments {
    std::vector<std::string> operands;
    std::vector<std::string> after_dashes; // what follows --, if the command takes that
    std::map<std::string, std::vector<std::string>> options;

    bool has(const std::string& option) const;
    std::vector<std::string> all(const std::string& option) const; // in the order given
    std::optional<std::string> text(const std::string& option) const;
    std::string required(const std::string& option) const;
    // Also as people write large numbers: 1e6, 1,000,000, 1_000_000.
    std::optional<std::uint64_t> count(const std::string& option, std::uint64_t least = 1,
                                       std::uint64_t most = INT64_MAX) const;
    std::optional<double> real(const std::string& option) const;
    std::optional<std::string> one_of(const std::string& option,
                                      const std::vector<std::string>& choices) const;

    Format format() const;
    unsigned jobs() const;
    std::uint64_t seed() const;
};

struct Example {
    std::string command;
    std::string effect;
};

// A command returns 0, or this. An Error gives status 2, and any other exception 70.
inline constexpr int check_failed = 1;

struct Command {
    std::string name;        // one word, or two as in "lab new"
    std::string summary;     // one line of at most 80 columns
    std::string description; // paragraphs, separated by \n
    std::vector<std::string>
        operands;             // MODULE, [VARIANT], MODULE... or [MODULE]...; their number is enforced
    std::string after_dashes; // what help calls the words after --; if empty, they are operands
    std::vector<Option> options;
    std::vector<Example> examples;
    int (*run)(const Arguments&) = nullptr;
};

struct RegisterCommand {
    explicit RegisterCommand(Command command);
};

const std::vector<Command>& commands(); // by name

} // namespace pest
