// The mutants that need a test, in the order in which to look at them.
#pragma once

#include "mutation/mutation.hpp"

namespace pest {

// Those that survived or were not reached, as indexes of Metamutant::mutants. Every location has one in the
// list before any has two, since one new test tends to kill its neighbours too. Locations with more come
// first.
std::vector<std::size_t> ranked_survivors(const Metamutant& metamutant, const MutationResult& result);

// "unreached", "uninfected" or "masked"; "survived" where infection was not observed.
std::string_view why_alive(const Location& location, const MutantOutcome& outcome);

} // namespace pest
