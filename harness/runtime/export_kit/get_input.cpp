#include "control.hpp"

namespace control {
namespace {

bool can_be_run(const pest::ProgramTest& test) {
    const auto is_word = [](const std::string& text) { return text.find('\0') == text.npos; };
    const auto is_relative = [&](const pest::ProgramTest::File& file) {
        return is_word(file.name) && !file.name.empty() && file.name[0] != '/';
    };
    return test.problem.empty() && std::all_of(test.arguments.begin(), test.arguments.end(), is_word) &&
           std::all_of(test.files.begin(), test.files.end(), is_relative);
}

} // namespace

// A whole program's test is its standard input, unless it is packed.
std::optional<Input> get_input(const std::string& test) {
    const pest::judge::Rules& rules = *pest_rules();
    Input input{test, {}, {}};
    if (test.size() > rules.longest_test)
        return std::nullopt;
    if (rules.signature.form != pest::Signature::Form::program)
        return pest::judge::append_arguments(test, rules.signature, input.request) ? std::nullopt
                                                                                   : std::optional(input);
    if (pest::is_packed(test))
        input.program = pest::unpack_packed(test);
    else
        input.program.input = test;
    return can_be_run(input.program) ? std::optional(input) : std::nullopt;
}

} // namespace control
