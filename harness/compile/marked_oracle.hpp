// An oracle that also follows its variants where their code differs, and marks those that a test may tell
// from it. instrument/marks/follower.hpp says why an unmarked variant is certain to pass.
#pragma once

#include "compile/subject.hpp"

namespace pest {

struct MarkedOracle {
    // Each cell leaves a byte for each variant in the probe area, in the order of cells. 1 is a mark.
    Subject subject;
    std::vector<bool> followed; // by variant; the bytes of the others mean nothing
};

// There is no subject if no variant can be followed.
MarkedOracle build_marked_oracle(const Module& module, const Subject& oracle,
                                 const std::vector<Subject>& variants);

} // namespace pest
