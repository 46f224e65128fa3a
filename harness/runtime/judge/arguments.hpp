// How a test becomes a function's arguments, for the engine, the fuzzers and the exports alike.
#pragma once

#include "corpus/signature.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <optional>
#include <string_view>

namespace pest::judge {

inline bool separates_fields(char byte) {
    return byte == ' ' || byte == ',' || (byte >= '\t' && byte <= '\r');
}

inline std::string_view take_field(std::string_view& rest) {
    const auto* begin = std::find_if_not(rest.begin(), rest.end(), separates_fields);
    const auto* end = std::find_if(begin, rest.end(), separates_fields);
    rest = {end, rest.end()};
    return {begin, end};
}

template <class Number> std::optional<Number> number_in(std::string_view field) {
    if (field.starts_with('+') && !field.starts_with("+-"))
        field.remove_prefix(1);
    Number number{};
    const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), number);
    return error == std::errc() && end == field.data() + field.size() ? std::optional(number) : std::nullopt;
}

// An enumerator's name, in any case and with spaces or hyphens for underscores, or true or false.
inline std::optional<std::int64_t> named_value(std::string_view name, const ValueType& type) {
    if (const std::size_t scope = name.rfind("::"); scope != name.npos) // Kind::scalene
        name.remove_prefix(scope + 2);
    const auto resembles = [&](std::string_view known) {
        const auto folded = [](char letter) {
            return letter == ' ' || letter == '-'   ? '_'
                   : letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a'
                                                    : letter;
        };
        return std::equal(name.begin(), name.end(), known.begin(), known.end(),
                          [&](char left, char right) { return folded(left) == folded(right); });
    };
    if (type.kind == ValueType::Kind::boolean && (resembles("true") || resembles("false")))
        return resembles("true") ? 1 : 0;
    for (const bool exactly : {true, false})
        for (const Enumerator& enumerator : type.enumerators)
            if (exactly ? enumerator.name == name : resembles(enumerator.name))
                return enumerator.value;
    return std::nullopt;
}

inline std::optional<double> floating_field(std::string_view field, int bits) {
    if (const auto number =
            bits == 32 ? std::optional<double>(number_in<float>(field)) : number_in<double>(field))
        return number;
    // One too small for the type rounds towards zero, as in C.
    const std::optional<long double> wide = number_in<long double>(field);
    return wide && std::abs(*wide) < 1 ? std::optional(static_cast<double>(*wide)) : std::nullopt;
}

// The eight bytes that __pest_call takes for a number: a double, or an integer of 64 bits.
inline std::optional<std::uint64_t> field_bits(std::string_view field, const ValueType& type) {
    if (type.kind == ValueType::Kind::floating) {
        const std::optional<double> number = floating_field(field, type.bits);
        return number ? std::optional(std::bit_cast<std::uint64_t>(*number)) : std::nullopt;
    }
    const int top_bit = type.kind == ValueType::Kind::boolean ? 0 : type.bits - 1;
    if (type.kind == ValueType::Kind::signed_integer) {
        const auto number = number_in<std::int64_t>(field);
        if (number && (*number >> top_bit == 0 || *number >> top_bit == -1))
            return *number;
    } else if (const auto number = number_in<std::uint64_t>(field); number && *number >> top_bit <= 1) {
        return number;
    }
    return judge::named_value(field, type);
}

// Why a test is not a function's arguments.
struct Misfit {
    enum class Kind { count, field, nul, length };
    Kind kind;
    std::size_t parameter = 0;
    std::string_view field;
};

inline std::optional<Misfit> append_fields(std::string_view test, const Signature& signature,
                                           std::string& packed) {
    for (std::size_t index = 0; index < signature.parameters.size(); ++index) {
        const Parameter& parameter = signature.parameters[index];
        const std::string_view field = take_field(test);
        // Pointers that end the list are most often only for results, so a test may leave them out.
        if (field.empty() && !parameter.pointer)
            return Misfit{Misfit::Kind::count};
        const std::optional<std::uint64_t> bits = field.empty() ? 0 : field_bits(field, parameter.type);
        if (!bits)
            return Misfit{Misfit::Kind::field, index, field};
        packed.append(reinterpret_cast<const char*>(&*bits), sizeof *bits);
    }
    // A function without parameters is still run once for each test.
    if (!signature.parameters.empty() && !take_field(test).empty())
        return Misfit{Misfit::Kind::count};
    return std::nullopt;
}

// Appends what __pest_call takes for this test.
inline std::optional<Misfit> append_arguments(std::string_view test, const Signature& signature,
                                              std::string& packed) {
    if (signature.form == Signature::Form::fields)
        return append_fields(test, signature, packed);
    if (signature.form == Signature::Form::c_string && test.find('\0') != test.npos)
        return Misfit{Misfit::Kind::nul};
    if (signature.form == Signature::Form::bytes) {
        const ValueType& length = signature.parameters[1].type;
        const unsigned most_in_top_bit = length.kind == ValueType::Kind::signed_integer ? 0 : 1;
        if (test.size() >> (length.bits - 1) > most_in_top_bit)
            return Misfit{Misfit::Kind::length, 1};
    }
    packed.append(test);
    return std::nullopt;
}

// Whether the subject is given a length, and so may not count on a NUL after the test.
inline bool is_sized(const Signature& signature) {
    return signature.form == Signature::Form::bytes || signature.form == Signature::Form::string;
}

} // namespace pest::judge
