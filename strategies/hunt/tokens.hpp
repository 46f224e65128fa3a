// Finds the pieces of a text of unknown format.
#pragma once

#include <optional>
#include <pest/random.hpp>
#include <string>
#include <string_view>

namespace pest::hunt {

struct Piece {
    std::size_t begin = 0;
    std::size_t size = 0;

    std::size_t end() const { return begin + size; }
    std::string_view of(std::string_view text) const { return text.substr(begin, size); }
};

enum class Letter { digit, alphabetic, other };
Letter letter_of(char byte);

// The run of digits or of letters around a place, or the one other byte there.
Piece token_at(std::string_view text, std::size_t place);

// A token of that kind, from a random place on and going round.
std::optional<Piece> find_token(std::string_view text, Letter kind, Random& random);

// A separator, preferably a line's end, and what follows it up to the next of the same; empty if there is
// none.
Piece random_item(std::string_view text, Random& random);

// Digits as a number, modulo 2^64, and the reverse: a negative number takes its sign, or cancels one.
std::int64_t number_in(std::string_view digits);
void write_number(std::string& text, Piece digits, std::int64_t number);

} // namespace pest::hunt
