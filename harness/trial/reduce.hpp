// The fewest tests that kill every variant that a suite kills.
#pragma once

#include "generate/strategy_spec.hpp"
#include "generate/workbench.hpp"

namespace pest {

struct Reduction {
    Tests kept;                  // in their first order, with their expected answers
    std::size_t lower_bound = 0; // no fewer will do; kept.size() if that is proved to be the minimum
    std::size_t tests = 0;
    std::size_t invalid = 0;
    std::size_t variants_killed = 0;
};

Reduction reduce_tests(const Workbench& bench, const std::vector<StrategySpec>& strategies,
                       std::uint64_t seed, unsigned jobs);

} // namespace pest
