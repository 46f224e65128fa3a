#include "numerals.hpp"

#include <charconv>
#include <cmath>
#include <fmt/format.h>

namespace pest::hunt {
namespace {

constexpr std::size_t most_digits = 24; // more than 64 bits hold, and few enough to add and scale in 128

// A hyphen after a letter or digit joins; any other is a sign.
bool has_minus(std::string_view text, std::size_t begin) {
    return begin > 0 && text[begin - 1] == '-' && (begin == 1 || !is_in(names, text[begin - 2]));
}

} // namespace

std::string Numeral::spelling_of(Wide other) const {
    if (hexadecimal)
        return fmt::format("{:#0{}x}", other, width + 2);
    return width == 0 ? fmt::to_string(other) : fmt::format("{:0{}}", other, width);
}

Numeral numeral_at(std::string_view text, std::size_t digit) {
    Numeral numeral{run_at(text, digit, names)};
    std::string_view written = numeral.piece.of(text);
    numeral.hexadecimal = written.size() > 2 && written[0] == '0' && (written[1] | 0x20) == 'x';
    if (!numeral.hexadecimal)
        numeral.piece = run_at(text, digit, digits);
    written = numeral.piece.of(text).substr(numeral.hexadecimal ? 2 : 0);
    numeral.width = written.size() > 1 && written[0] == '0' ? written.size() : 0;
    for (const char letter : written.substr(written.size() - std::min(written.size(), most_digits)))
        numeral.value = numeral.value * (numeral.hexadecimal ? 16 : 10) +
                        (letter <= '9' ? letter - '0' : (letter + 9) & 15);
    if (has_minus(text, numeral.piece.begin)) {
        numeral.piece = {numeral.piece.begin - 1, numeral.piece.size + 1};
        numeral.value = -numeral.value;
    }
    return numeral;
}

RealNumeral real_numeral_at(std::string_view text, std::size_t digit) {
    std::size_t begin = run_at(text, digit, digits).begin;
    const auto step_back_over = [&](std::string_view mark) {
        const std::string_view before = text.substr(0, begin);
        if (before.size() > mark.size() && before.ends_with(mark) &&
            is_in(digits, text[begin - mark.size() - 1]))
            begin = run_at(text, begin - mark.size() - 1, digits).begin;
    };
    for (const std::string_view mark : {"e", "e-", "e+", "."})
        step_back_over(mark);
    begin -= has_minus(text, begin) ? 1 : 0;
    double value = 0;
    const char* const end = std::from_chars(&text[begin], text.data() + text.size(), value).ptr;
    return {{begin, static_cast<std::size_t>(end - &text[begin])}, value};
}

std::string spelling_of_real(double value, std::optional<int> decimals) {
    return decimals ? fmt::format("{:.{}f}", value, *decimals) : fmt::to_string(value);
}

Wide nearest_whole(long double value) {
    return std::fabs(value) < 0x1p100L ? static_cast<Wide>(std::round(value)) : 0;
}

} // namespace pest::hunt
