#include "suites/c_literal.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <cstdint>
#include <fmt/core.h>

namespace pest {
namespace {

template <class Number, class Form> std::optional<Number> digits_as(std::string_view text, Form form) {
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, form);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

// Of what stands between the quotes.
std::optional<std::uint8_t> c_character(std::string_view text) {
    if (text.size() == 1 && text != "\\")
        return text[0];
    if (text.size() < 2 || text[0] != '\\')
        return std::nullopt;
    const std::size_t letter = std::string_view(R"(abfnrtv\'"?)").find(text[1]);
    if (text.size() == 2 && letter != text.npos)
        return "\a\b\f\n\r\t\v\\'\"?"[letter];
    return text[1] == 'x' ? digits_as<std::uint8_t>(text.substr(2), 16)
                          : digits_as<std::uint8_t>(text.substr(1), 8);
}

// These two take lower case, with no sign.
std::optional<std::uint64_t> c_integer(std::string_view text) {
    text = text.substr(0, text.find_last_not_of("ul") + 1);
    if (text.starts_with("0x") || text.starts_with("0b"))
        return digits_as<std::uint64_t>(text.substr(2), text[1] == 'x' ? 16 : 2);
    return digits_as<std::uint64_t>(text, text.starts_with('0') ? 8 : 10);
}

std::optional<double> c_real(std::string_view text) {
    const bool hexadecimal = text.starts_with("0x");
    const bool is_word = text.starts_with("inf") || text.starts_with("nan");
    if (!is_word && text.find_first_of(hexadecimal ? "p" : ".e") == text.npos)
        return std::nullopt;
    const bool single = text.ends_with('f') && text != "inf";
    text.remove_suffix(single || text.ends_with('l') ? 1 : 0);
    text.remove_prefix(hexadecimal ? 2 : 0);
    const auto form = hexadecimal ? std::chars_format::hex : std::chars_format::general;
    if (single)
        return digits_as<float>(text, form);
    return digits_as<double>(text, form);
}

std::string converted_integer(bool negative, std::uint64_t magnitude, std::string_view type) {
    const std::vector<std::string_view> words = split_words(type);
    const auto says = [&](std::string_view word) {
        return std::count(words.begin(), words.end(), word) != 0;
    };
    if (says("_Bool") || says("bool"))
        return magnitude != 0 ? "1" : "0";
    const int bits = says("double") || says("__int128")                  ? 0
                     : says("char")                                      ? 8
                     : says("short")                                     ? 16
                     : says("long")                                      ? 64
                     : says("int") || says("unsigned") || says("signed") ? 32
                                                                         : 0;
    if (bits == 0)
        return fmt::format("{}{}", negative && magnitude != 0 ? "-" : "", magnitude);
    return cut_integer(negative ? -magnitude : magnitude, bits, !says("unsigned"));
}

} // namespace

std::string cut_integer(std::uint64_t value, int bits, bool is_signed) {
    const int unused = 64 - std::min(bits, 64);
    const std::uint64_t high = value << unused;
    return is_signed ? std::to_string(static_cast<std::int64_t>(high) >> unused)
                     : std::to_string(high >> unused);
}

std::optional<std::string> c_literal_value(std::string_view literal, std::string_view type) {
    literal = trim(literal);
    if (literal.size() > 2 && literal.starts_with('\'') && literal.ends_with('\'')) {
        const std::optional<std::uint8_t> byte = c_character(literal.substr(1, literal.size() - 2));
        if (!byte)
            return std::nullopt;
        return converted_integer(*byte > 127, *byte > 127 ? 256 - *byte : *byte, type);
    }
    const bool negative = literal.starts_with('-');
    const std::string text = lower_case(literal.substr(negative || literal.starts_with('+') ? 1 : 0));
    if (literal.size() == text.size() && (text == "true" || text == "false"))
        return text == "true" ? "1" : "0";
    if (text.starts_with('-') || text.starts_with("0x-"))
        return std::nullopt;
    if (const std::optional<std::uint64_t> integer = c_integer(text))
        return converted_integer(negative, *integer, type);
    if (const std::optional<double> real = c_real(text))
        return fmt::format("{}", negative ? -*real : *real);
    // Too large for 64 bits, and so for the test to be valid, unless the parameter is floating.
    if (is_all_digits(text) && text[0] != '0')
        return (negative ? "-" : "") + text;
    return std::nullopt;
}

std::optional<std::string> c_literal_of(std::string_view field) {
    if (const std::string word = lower_case(field); word == "true" || word == "false")
        return word == "true" ? "1" : "0";
    if (const auto natural = parse_number<std::uint64_t>(field))
        return std::to_string(*natural);
    if (const auto integer = parse_number<std::int64_t>(field); integer && *integer != 0)
        return std::to_string(*integer);
    if (const auto real = parse_number<double>(field))
        return fmt::format("{:#}", *real);
    return std::nullopt;
}

} // namespace pest
