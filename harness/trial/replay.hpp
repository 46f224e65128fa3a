// Finds a set's kills again, and shrinks them.
#pragma once

#include "trial/trial.hpp"

namespace pest {

struct AnsweredTest {
    std::string input;
    Answer oracle;
    Answer variant;
};

struct ReplayedKill {
    std::size_t variant = 0;
    std::size_t tests = 0;             // that were run
    std::optional<std::size_t> number; // of the killing test; none if the variant survived
    AnsweredTest found;
    AnsweredTest minimal;
};

// For each variant of the trial, its first kill, or the one at test `number`.
std::vector<ReplayedKill> replay_kills(const Workbench& bench, Trial trial, std::optional<std::size_t> number,
                                       unsigned jobs, const Progress& progress = {});

} // namespace pest
