#include "tokens.hpp"

namespace pest::hunt {

Letter letter_of(char byte) {
    if (byte >= '0' && byte <= '9')
        return Letter::digit;
    return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z' ? Letter::alphabetic : Letter::other;
}

Piece token_at(std::string_view text, std::size_t place) {
    const Letter kind = letter_of(text[place]);
    std::size_t begin = place;
    std::size_t end = place + 1;
    while (kind != Letter::other && begin > 0 && letter_of(text[begin - 1]) == kind)
        --begin;
    while (kind != Letter::other && end < text.size() && letter_of(text[end]) == kind)
        ++end;
    return {begin, end - begin};
}

std::optional<Piece> find_token(std::string_view text, Letter kind, Random& random) {
    std::size_t place = text.empty() ? 0 : random.index(text.size());
    for (std::size_t left = text.size(); left > 0; --left, place = place + 1 < text.size() ? place + 1 : 0)
        if (letter_of(text[place]) == kind)
            return token_at(text, place);
    return std::nullopt;
}

Piece random_item(std::string_view text, Random& random) {
    const auto separator = find_token(text, Letter::other, random);
    if (!separator)
        return {};
    std::size_t begin = separator->begin;
    if (!random.one_in(4))
        if (const std::size_t line = text.find_last_of("\n;", begin); line != text.npos)
            begin = line;
    return {begin, std::min(text.find(text[begin], begin + 1), text.size()) - begin};
}

std::int64_t number_in(std::string_view digits) {
    std::uint64_t number = 0;
    for (const char digit : digits)
        number = 10 * number + static_cast<std::uint64_t>(digit - '0');
    return static_cast<std::int64_t>(number);
}

void write_number(std::string& text, Piece digits, std::int64_t number) {
    std::string written = std::to_string(number);
    if (number < 0 && digits.begin > 0 && text[digits.begin - 1] == '-') {
        digits = {digits.begin - 1, digits.size + 1};
        written.erase(0, 1);
    } else if (number >= 0 && digits.size == 2 && text[digits.begin] == '0' && written.size() == 1) {
        written.insert(0, "0"); // a field of a date, a time or an amount
    }
    text.replace(digits.begin, digits.size, written);
}

} // namespace pest::hunt
