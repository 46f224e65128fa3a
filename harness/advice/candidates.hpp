// Candidate assertions: proposed from the values that some tests give, and checked on other tests.
#pragma once

#include "advice/advice.hpp"
#include "advice/assertion_site.hpp"

namespace pest {

struct Candidate {
    Assertion assertion;
    Share caught;              // of a sample of the forced changes that the answer hides
    std::uint64_t held_on = 0; // fresh tests that reach it
    std::string obstacle;      // if not empty, why there is no predicate
};

// One for each of the locations, which must have assertion sites. The metamutant needs sample_scope.
// The batch holds the choosing tests, and is left holding the fresh ones.
std::vector<Candidate> propose_assertions(Batch& batch, const Metamutant& metamutant,
                                          const std::vector<std::size_t>& locations, const Tests& fresh,
                                          std::uint64_t seed, unsigned jobs);

struct Proposal {
    Advice advice;
    std::optional<Candidate> candidate; // if the advice is to assert
};

// The advice with its candidates; `inspect` where there is none. Assertions are ranked by the share of tests
// on which they would reveal a change that the answer hides.
std::vector<Proposal> with_candidates(const std::vector<Advice>& advice, const PieResult& result,
                                      const std::vector<Candidate>& candidates);

std::vector<Assertion> assertions_of(const std::vector<Proposal>& proposals);

} // namespace pest
