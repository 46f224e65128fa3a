// Numbers as a text spells them.
#pragma once

#include "seed.hpp"

namespace pest::hunt {

// A whole number with its sign, in decimal or after 0x.
struct Numeral {
    Piece piece;
    Wide value = 0;
    bool hexadecimal = false;
    std::size_t width = 0; // if it is padded with zeros, as in a date

    std::string spelling_of(Wide other) const;
};

// The one around a digit.
Numeral numeral_at(std::string_view text, std::size_t digit);

// The same with its fraction and exponent.
struct RealNumeral {
    Piece piece;
    double value = 0;
};
RealNumeral real_numeral_at(std::string_view text, std::size_t digit);

// With that many decimals, or else as short as keeps its value.
std::string spelling_of_real(double value, std::optional<int> decimals = {});

// The nearest whole number, or 0 if it is far too large.
Wide nearest_whole(long double value);

} // namespace pest::hunt
