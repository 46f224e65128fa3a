// Fresh tests that uniform choices would seldom give. A missing case leaves no branch to aim at, so it is
// found by variety: each test gets a skew, which biases some of the model's sites for the whole of that
// test.
#pragma once

#include <pest/choices.hpp>
#include <span>

namespace pest::hunt {

struct Skew {
    std::uint64_t seed = 0;     // decides which sites are skewed, and how
    std::uint32_t strength = 0; // the share of sites, in 256ths
};

Skew random_skew(Random& random);

// The first questions have the answers of `start`, which is how some test of this model began.
std::string skewed_test(const InputModel& model, Skew skew, std::span<const Draw> start, Random& random,
                        Draws& made);

} // namespace pest::hunt
