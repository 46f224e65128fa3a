// Where a variant parts from its oracle, by walking the two control-flow graphs side by side (Rothermel and
// Harrold's safe test selection). A test on which the oracle enters none of those blocks runs the same
// instructions on the same data in the variant.
#pragma once

#include "compile/subject.hpp"

namespace pest {

struct BlockNumber {
    std::size_t file = 0; // among the subject's objects
    std::size_t block = 0;

    auto operator<=>(const BlockNumber&) const = default;
};

// The oracle's blocks; nothing if the two may differ anywhere, as after a change to a global.
std::optional<std::vector<BlockNumber>> divergence(const Subject& oracle, const Subject& variant);

} // namespace pest
