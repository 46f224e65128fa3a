// Proofs that a mutant does what the original does.
#pragma once

#include "mutation/metamutant.hpp"

namespace pest {

// How hard to try. `none` still finds dead stores. `quick` compares optimised copies of the mutant's
// function, all in one compile; `full` also compiles the whole file for each mutant that is left.
enum class Proofs { none, quick, full };

// For each of these mutants, why it is equivalent; empty if that was not proved.
std::vector<std::string> prove_equivalent(const Metamutant& metamutant,
                                          const std::vector<std::size_t>& mutants, Proofs effort,
                                          unsigned jobs);

} // namespace pest
