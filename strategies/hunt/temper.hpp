// Fresh tests that uniform choices would seldom give. A missing case leaves no branch to aim at, so it is
// found by variety: each test gets a temper, which skews some of the model's sites for the whole of that
// test.
#pragma once

#include <pest/choices.hpp>
#include <span>

namespace pest::hunt {

struct Temper {
    std::uint64_t seed = 0;     // decides which sites are skewed, and how
    std::uint32_t strength = 0; // the share of sites, in 256ths
};

Temper random_temper(Random& random);

// The first questions have the answers of `start`, which is how some test of this model began.
std::string tempered_test(const InputModel& model, Temper temper, std::span<const Draw> start, Random& random,
                          Draws& made);

} // namespace pest::hunt
