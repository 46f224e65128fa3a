// Finds a small test that kills a subject.
#pragma once

#include "generate/strategy_spec.hpp"
#include "generate/workbench.hpp"

namespace pest {

// The witnesses that the module has, then the start of each of its suites.
Tests known_tests(const Workbench& bench);

// From the module's input model: `count` tests, of which the first has the number `first`.
Tests random_tests(const Workbench& bench, std::uint64_t seed, std::size_t first, std::size_t count);

struct WitnessSearch {
    std::uint64_t seed = 1;
    std::size_t random_tests = 1'000'000;
    std::vector<StrategySpec> strategies; // if there are any, they replace the random and the known tests
    Progress progress;
};

// A killing test, shrunk.
std::optional<std::string> find_witness(const Workbench& bench, const Subject& subject,
                                        const WitnessSearch& search);

// Empty if `test` does not kill the subject.
std::optional<std::string> shrunk_witness(const Workbench& bench, const Subject& subject,
                                          const std::string& test);

} // namespace pest
