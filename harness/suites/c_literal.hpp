// Between numbers as C writes them and the decimal fields of a test.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pest {

// 255 for 0xffU or 0377, 97 for 'a', 1.5 for 1.5f. An integer is converted to `type`, as C would, if that
// names an integer type of x86-64.
std::optional<std::string> c_literal_value(std::string_view literal, std::string_view type = {});

// The number that the low `bits` of a value are, in decimal.
std::string cut_integer(std::uint64_t value, int bits, bool is_signed);

// 10 for 010, which C would read as octal; 1 for true.
std::optional<std::string> c_literal_of(std::string_view field);

} // namespace pest
