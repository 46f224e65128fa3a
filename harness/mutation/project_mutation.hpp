// Mutation analysis through a project's own tests.
#pragma once

#include "mutation/mutation.hpp"
#include "mutation/project_suite.hpp"

namespace pest {

// Its tests are the suite's cases, so `first_kill` is a place in ProjectSuite::cases, from 1.
struct ProjectMutationResult : MutationResult {
    std::size_t reused = 0;   // verdicts of an earlier run
    std::size_t by_clock = 0; // hangs that the count of steps did not show
};

// What the baseline must watch for these mutants; `chosen` is empty for all.
ProjectWatch watch_of_mutants(const Metamutant& metamutant, const std::vector<bool>& chosen);

// After the baseline. With `reuse`, verdicts of earlier runs that still hold are not worked out again.
ProjectMutationResult mutate_project(ProjectRun& run, const MutationOptions& options, bool reuse,
                                     const Progress& progress = {});

} // namespace pest
