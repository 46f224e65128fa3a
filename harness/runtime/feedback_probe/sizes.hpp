// Turns a value into its bit in a set of sizes, as <pest/feedback.hpp> describes them.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <pest/feedback.hpp>

namespace pest::feedback {

// For each number below `count`, how many of `starts` it has reached.
template <std::size_t count> constexpr auto steps_from(std::initializer_list<unsigned> starts) {
    std::array<std::uint8_t, count> steps{};
    for (const unsigned start : starts)
        for (std::size_t number = start; number < count; ++number)
            ++steps[number];
    return steps;
}

inline std::uint64_t bit_at_step(unsigned step, bool negative) {
    return std::uint64_t{1} << (negative ? zero_size - step : zero_size + step);
}

// By binary digits. A signed type holds one more negative value than positive ones.
inline std::uint64_t size_bit(std::uint64_t magnitude, bool negative) {
    static constexpr auto steps =
        steps_from<65>({1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 14, 15, 16, 17,
                        19, 21, 23, 25, 27, 29, 31, 32, 33, 36, 40, 46, 54, 60, 63});
    return bit_at_step(steps[std::bit_width(magnitude - (negative && magnitude > 64 ? 1 : 0))], negative);
}

// By the exponent, with steps at the usual tolerances and at the limits of the types.
inline std::uint64_t size_bit(double value) {
    constexpr unsigned one = 1023;
    static constexpr auto steps =
        steps_from<2048>({0,        1,        one - 512, one - 149, one - 100, one - 70,  one - 53, one - 46,
                          one - 40, one - 34, one - 30,  one - 24,  one - 20,  one - 14,  one - 10, one - 6,
                          one - 3,  one,      one + 3,   one + 7,   one + 10,  one + 15,  one + 20, one + 24,
                          one + 31, one + 40, one + 53,  one + 63,  one + 128, one + 512, 2047});
    const auto exponent = std::bit_cast<std::uint64_t>(value) >> 52U & 2047U;
    return bit_at_step(value == 0 ? 0 : steps[exponent], value < 0);
}

// How many steps from one double to the next lead from `left` to `right`.
inline std::uint64_t doubles_between(double left, double right) {
    const auto from = std::bit_cast<std::uint64_t>(std::fabs(left));
    const auto to = std::bit_cast<std::uint64_t>(std::fabs(right));
    return (left < 0) != (right < 0) ? from + to : std::max(from, to) - std::min(from, to);
}

// Two reals are as far apart as the doubles between them, but every double is about as far from zero.
inline std::uint64_t gap_bit(double left, double right) {
    static constexpr auto steps =
        steps_from<65>({1,  5,  9,  13, 17, 21, 25, 28, 31, 34, 36, 38, 40, 42, 44, 46,
                        48, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, 63});
    if (left == 0 || right == 0)
        return size_bit(left - right);
    return bit_at_step(steps[std::bit_width(doubles_between(left, right))], left < right);
}

} // namespace pest::feedback
