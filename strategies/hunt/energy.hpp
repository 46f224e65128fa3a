// How much of a campaign each kind of feature deserves. Most only lie between others. What matters is an
// outcome, the two sides of a boundary, and the edge of what has been reached: the narrowest gap, the highest
// count, the largest value.
#pragma once

#include <algorithm>
#include <bit>
#include <pest/feedback.hpp>

namespace pest::hunt {

// The features of how often a test took one outcome of a branch that it reached, in 32 bits.
inline constexpr unsigned never_bit = 0;
inline constexpr unsigned taken_bit = 31;

inline constexpr float energy_of_outcome = 16;

// Each is of one bit, among the bits `seen` at its place.
float energy_of_count(unsigned bit, std::uint32_t seen);
float energy_of_gap(unsigned bit, std::uint64_t seen, const Branch& branch);
float energy_of_value(unsigned bit, std::uint64_t seen);

bool is_narrowest_unsolved(unsigned bit, std::uint64_t seen, const Branch& branch);

inline std::uint32_t count_bits(unsigned count) {
    static constexpr auto table = [] {
        std::array<std::uint32_t, 512> bits{1U << never_bit};
        unsigned bit = never_bit;
        for (const unsigned start :
             {1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 20, 24, 32, 48, 64, 96, 128, 192, 256, 384})
            std::fill(bits.begin() + start, bits.end(), 1U << ++bit | 1U << taken_bit);
        return bits;
    }();
    if (count < table.size())
        return table[count];
    // Past the table's last bit, 21, each power of two has the next.
    const unsigned bit = 12 + std::bit_width(count + 1);
    return 1U << bit | 1U << taken_bit;
}

} // namespace pest::hunt
