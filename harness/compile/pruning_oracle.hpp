// An oracle that also follows its variants where their code differs, and flags those that a test may tell
// from it. instrument/pruning/follower.hpp says why any other variant is certain to pass.
#pragma once

#include "compile/subject.hpp"

#include <set>

namespace pest {

struct PruningOracle {
    // Each cell leaves a byte for each variant in the probe area, in the order of cells: 1 if it must run.
    Subject subject;
    std::vector<bool> followed; // by variant; the bytes of the others mean nothing
};

// There is no subject if no variant can be followed, or if it fails to build.
PruningOracle build_pruning_oracle(const Module& module, const Subject& oracle,
                                   const std::vector<Subject>& variants);

// The same for tracing faults. A cell leaves for each variant 0 or the pruning::Cause of its first
// difference, and then for each a byte that is not 0 if its change was reached.
PruningOracle build_tracing_oracle(const Module& module, const Subject& oracle,
                                   const std::vector<Subject>& variants);

// A message for each such failure so far.
std::set<std::string> pruning_failures();

} // namespace pest
