// Ways of drawing that every part of hunt uses.
#pragma once

#include <bit>
#include <pest/random.hpp>

namespace pest::hunt {

inline bool percent(unsigned share, Random& random) { return (random() >> 32U) * 100 >> 32U < share; }

// From 1 to `most`, with each number of binary digits as likely as the others.
inline std::uint64_t any_size(std::uint64_t most, Random& random) {
    const std::uint64_t least = std::uint64_t{1} << random.index(std::bit_width(most | 1U));
    const std::uint64_t size = least + (random() & (least - 1));
    return size <= most ? size : least;
}

// Half of the time 0, else 1 or -1.
inline int nudge(Random& random) { return static_cast<int>(random() & 1U) - static_cast<int>(random() & 1U); }

inline int any_sign(Random& random) { return (random() & 1U) != 0 ? 1 : -1; }

} // namespace pest::hunt
