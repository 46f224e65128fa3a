#include "execute/get_input.hpp"

#include "base/files.hpp"
#include "base/text.hpp"
#include "runtime/judge/arguments.hpp"

#include <algorithm>
#include <climits>
#include <fmt/format.h>
#include <pest/program_test.hpp>

namespace pest {
namespace {

template <class Number> void append_raw(Number number, std::string& staged) {
    staged.append(reinterpret_cast<const char*>(&number), sizeof number);
}

std::string wrong_count(std::string_view test, const Signature& signature) {
    std::vector<std::string> names;
    names.reserve(signature.parameters.size());
    for (const Parameter& parameter : signature.parameters)
        names.push_back(parameter.name);
    std::size_t found = 0;
    while (!judge::take_field(test).empty())
        ++found;
    return fmt::format("expected {} ({}) but found {}", counted(names.size(), "value"), join(names, ", "),
                       found);
}

std::string stage_program(std::string_view bytes, std::string& staged) {
    const ProgramTest test = unpack(bytes);
    if (!test.problem.empty())
        return test.problem;
    if (test.arguments.size() > 100'000)
        return "it has more than 100,000 arguments";
    append_raw<std::uint32_t>(test.arguments.size(), staged);
    append_raw<std::uint32_t>(test.files.size(), staged);
    for (const std::string& argument : test.arguments) {
        if (argument.find('\0') != argument.npos)
            return "an argument holds a NUL";
        append_sized(argument, staged);
    }
    append_sized(test.input, staged);
    for (const auto& [name, content] : test.files) {
        const fs::path path(name);
        const auto too_long = [](const fs::path& part) { return part.native().size() > NAME_MAX; };
        const auto inside = [&](const ProgramTest::File& other) {
            return other.name.starts_with(name + '/');
        };
        if (!path.is_relative() || !path.has_filename() || path.filename() == "." ||
            path.filename() == ".." || name.find('\0') != name.npos || name.size() > 2048 ||
            std::ranges::any_of(path, too_long) || std::ranges::any_of(test.files, inside))
            return fmt::format("\"{}\" cannot be the name of a file in the working folder",
                               printable(name.substr(0, 80)));
        append_sized(name, staged);
        append_sized(content, staged);
    }
    return {};
}

} // namespace

void append_sized(std::string_view bytes, std::string& staged) {
    append_raw<std::uint32_t>(bytes.size(), staged);
    staged.append(bytes).push_back('\0');
}

std::string stage_input(std::string_view test, const Signature& signature, std::string& staged) {
    if (signature.form == Signature::Form::program)
        return stage_program(test, staged);
    const std::optional<judge::Misfit> misfit = judge::append_arguments(test, signature, staged);
    if (!misfit)
        return {};
    using Kind = judge::Misfit::Kind;
    if (misfit->kind == Kind::count)
        return wrong_count(test, signature);
    if (misfit->kind == Kind::nul)
        return "it holds a NUL, which a C string cannot";
    const Parameter& parameter = signature.parameters[misfit->parameter];
    if (misfit->kind == Kind::length)
        return fmt::format("its length does not fit {}", parameter.type.spelling);
    return fmt::format("\"{}\" does not fit {} {}", printable(misfit->field.substr(0, 40)),
                       parameter.type.spelling, parameter.name);
}

} // namespace pest
