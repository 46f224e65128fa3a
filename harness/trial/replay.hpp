// Finds a set's kills again, and shrinks them.
#pragma once

#include "trial/fault_counts.hpp"
#include "trial/trial.hpp"

namespace pest {

struct AnsweredTest {
    std::string input;
    Answer oracle;
    Answer variant;
};

// How near the tests came to killing a survivor.
struct NearestMiss {
    FaultCounts counts;
    std::optional<std::size_t>
        number; // of the shortest test among those that got furthest; none if none reached it
    AnsweredTest test;
};

struct ReplayedKill {
    std::size_t variant = 0;
    std::size_t tests = 0;             // that were run
    std::optional<std::size_t> number; // of the killing test; none if the variant survived
    AnsweredTest found;
    AnsweredTest minimal;
    std::optional<NearestMiss> miss; // of a survivor, but not under a fuzzer
};

// For each variant of the trial, its first kill, or the one at test `number`.
std::vector<ReplayedKill> replay_kills(const Workbench& bench, Trial trial, std::optional<std::size_t> number,
                                       unsigned jobs, const Progress& progress = {});

} // namespace pest
