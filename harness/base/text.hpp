// Small operations on text. None depends on the locale.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pest {

inline constexpr std::string_view white_space = " \t\n\r\f\v";

std::string_view trim(std::string_view text, std::string_view characters = white_space);
bool is_all_digits(std::string_view text); // and not empty
std::string_view without_bom(std::string_view text);
std::string lower_case(std::string_view text); // of ASCII letters

// The parts point into `text`.
std::vector<std::string_view> split(std::string_view text, char separator); // keeps empty parts
std::vector<std::string_view> split_words(std::string_view text, std::string_view separators = white_space);
std::vector<std::string_view> split_lines(std::string_view text); // without their LF or CRLF
std::string join(const std::vector<std::string>& parts, std::string_view separator);

// "1 test", "2 tests"; `plural` is for a noun that does not just take an s.
std::string counted(std::size_t count, std::string_view noun, std::string_view plural = {});

// Orders runs of digits by value, so that v2 comes before v10.
bool natural_less(std::string_view left, std::string_view right);

// The end of a message about an unknown name: `; did you mean "x"?`, else `; choose from a, b`, else nothing.
std::string did_you_mean(std::string_view name, const std::vector<std::string>& known);

// Valid UTF-8 on one line: control characters and invalid bytes become \n, \t, \r or \xNN, except the
// characters in `kept`.
std::string printable(std::string_view bytes, std::string_view kept = {});
std::string abridged(std::string_view text, std::size_t most_bytes); // ends in ... if it was cut
// Source text on one line, cut to a width.
std::string excerpt(std::string_view code, std::size_t width);
bool is_utf8(std::string_view bytes);
std::size_t display_width(std::string_view printable_text); // in terminal columns
// Lines of at most `width` columns, broken at spaces where there are any.
std::vector<std::string> wrap_text(std::string_view printable_text, std::size_t width);

std::string json_string(std::string_view bytes);                     // invalid bytes become the text \xNN
std::string csv_field(std::string_view bytes, char separator = ','); // exact, quoted if need be
std::string shell_word(std::string_view bytes);                      // exact, quoted if need be

std::string to_base64(std::string_view bytes);
std::optional<std::string> from_base64(std::string_view text);

// All of `text` as a decimal number in Number's range; a plus sign and surrounding white space are allowed.
template <class Number> std::optional<Number> parse_number(std::string_view text) {
    text = trim(text);
    if (text.starts_with('+') && !text.starts_with("+-"))
        text.remove_prefix(1);
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size())
        return std::nullopt;
    return number;
}

} // namespace pest
