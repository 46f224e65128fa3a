// The steps from a program's tests to advice, and to what that advice is worth.
#pragma once

#include "advice/assertion_effect.hpp"
#include "advice/candidates.hpp"
#include "advice/fresh_tests.hpp"
#include "advice/placement.hpp"
#include "mutation/analysis_run.hpp"

namespace pest {

class AdviceRun {
  public:
    struct Options {
        AdviceLimits limits;
        std::size_t most_assertions = SIZE_MAX;
        bool comparing = false; // compare_with_random will be called
        std::uint64_t seed = 0;
        std::vector<bool> wanted; // by location; empty for all
    };

    // Finds `pie` on the choosing tests. The run needs sample_scope, and must outlive this.
    AdviceRun(AnalysisRun& run, DividedTests tests, const Options& options, const Progress& progress = {});

    void propose(); // finds `proposals`, which the two measurements need

    AssertionEffect measure_effect() const;
    Placement compare_with_random(std::size_t most_variants, const Progress& progress = {}) const;

    PieResult pie;
    std::vector<Proposal> proposals;

  private:
    AnalysisRun& run_;
    DividedTests tests_;
    Options options_;
    Tests judging_; // fresh tests that no assertion was checked on
    std::vector<Candidate> candidates_;
};

} // namespace pest
