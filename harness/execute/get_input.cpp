#include "execute/get_input.hpp"

#include "base/text.hpp"
#include "execute/answers.hpp"

#include <algorithm>
#include <climits>
#include <pest/program_test.hpp>

namespace pest {
namespace {

template <class Number> void append_raw(Number number, std::string& staged) {
    staged.append(reinterpret_cast<const char*>(&number), sizeof number);
}

bool separates_fields(char byte) { return byte == ' ' || byte == ',' || (byte >= '\t' && byte <= '\r'); }

std::string_view take_field(std::string_view& rest) {
    const auto* begin = std::ranges::find_if_not(rest, separates_fields);
    const auto* end = std::find_if(begin, rest.end(), separates_fields);
    rest = {end, rest.end()};
    return {begin, end};
}

std::optional<std::uint64_t> floating_bits(std::string_view field, int bits) {
    std::optional<double> number =
        bits == 32 ? std::optional<double>(parse_number<float>(field)) : parse_number<double>(field);
    // One too small for the type rounds towards zero, as in C.
    if (const auto wide = number ? std::nullopt : parse_number<long double>(field);
        wide && std::abs(*wide) < 1)
        number = static_cast<double>(*wide);
    return number ? std::optional(std::bit_cast<std::uint64_t>(*number)) : std::nullopt;
}

std::optional<std::uint64_t> field_bits(std::string_view field, const ValueType& type) {
    if (type.kind == ValueType::Kind::floating)
        return floating_bits(field, type.bits);
    if (type.kind == ValueType::Kind::signed_integer) {
        const auto number = parse_number<std::int64_t>(field);
        if (number && (*number >> (type.bits - 1) == 0 || *number >> (type.bits - 1) == -1))
            return *number;
    } else {
        const auto number = parse_number<std::uint64_t>(field);
        if (number && *number >> (type.kind == ValueType::Kind::boolean ? 0 : type.bits - 1) <= 1)
            return number;
    }
    return named_value(field, type);
}

std::string wrong_count(std::string_view test, const Signature& signature) {
    std::vector<std::string> names;
    names.reserve(signature.parameters.size());
    for (const Parameter& parameter : signature.parameters)
        names.push_back(parameter.name);
    std::size_t found = 0;
    while (!take_field(test).empty())
        ++found;
    return fmt::format("expected {} ({}) but found {}", counted(names.size(), "value"), join(names, ", "),
                       found);
}

std::string stage_fields(std::string_view test, const Signature& signature, std::string& staged) {
    std::string_view rest = test;
    for (const Parameter& parameter : signature.parameters) {
        const std::string_view field = take_field(rest);
        if (field.empty())
            return wrong_count(test, signature);
        const std::optional<std::uint64_t> bits = field_bits(field, parameter.type);
        if (!bits)
            return fmt::format("\"{}\" does not fit {} {}", printable(field.substr(0, 40)),
                               parameter.type.spelling, parameter.name);
        append_raw(*bits, staged);
    }
    // A function without parameters is still run once for each test.
    return signature.parameters.empty() || take_field(rest).empty() ? "" : wrong_count(test, signature);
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
    switch (signature.form) {
    case Signature::Form::fields:
        return stage_fields(test, signature, staged);
    case Signature::Form::program:
        return stage_program(test, staged);
    case Signature::Form::c_string:
        if (test.find('\0') != test.npos)
            return "it holds a NUL, which a C string cannot";
        break;
    case Signature::Form::bytes:
        if (const ValueType& length = signature.parameters[1].type;
            test.size() >> (length.bits - 1) > (length.kind == ValueType::Kind::signed_integer ? 0U : 1U))
            return fmt::format("its length does not fit {}", length.spelling);
        break;
    default:
        break;
    }
    staged.append(test);
    return {};
}

} // namespace pest
