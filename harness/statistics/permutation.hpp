// What the permutation tests share.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace pest {

constexpr double significance_level = 0.05;

// Whether a test whose p is never below `least_p` could have reached significance. No other is quoted.
constexpr bool can_be_significant(double least_p) { return least_p < significance_level; }

// Where there are too many arrangements to count, they are sampled, always with this seed.
constexpr std::uint64_t permutation_seed = 1;

// How many to sample, if making one takes so many steps.
constexpr std::size_t permutation_draws(std::size_t steps) {
    constexpr std::size_t affordable_steps = 4'000'000;
    return std::clamp<std::size_t>(affordable_steps / steps, 19'999, 99'999);
}

// The arrangement that was observed counts as one more, so the p is never 0.
constexpr double sampled_p(std::size_t as_extreme, std::size_t draws) {
    return static_cast<double>(as_extreme + 1) / static_cast<double>(draws + 1);
}

} // namespace pest
