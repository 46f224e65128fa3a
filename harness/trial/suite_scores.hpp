// Size, validity, coverage, mutation score and real kills of many suites, from one pass: what `pest score`
// shows.
#pragma once

#include "generate/strategy_spec.hpp"
#include "generate/workbench.hpp"
#include "statistics/interval.hpp"

namespace pest {

struct SuiteScore {
    std::string suite; // a file, or a strategy
    std::size_t set = 1;
    std::size_t tests = 0; // with the invalid ones, which count in no other figure
    std::size_t invalid = 0;
    Share lines;
    Share branches;
    Share mutants; // killed, of those not proved equivalent
    std::vector<std::size_t> killed_variants;
};

struct ModuleScores {
    std::vector<SuiteScore> suites;   // one for each set of each strategy, in that order
    std::vector<std::string> caveats; // where PEST's own limits decided something
};

struct ScoreOptions {
    std::uint64_t seed = 1;
    unsigned jobs = 1;
    bool mutants = true;
    Progress progress; // in suites
};

ModuleScores score_suites(const Workbench& bench, const std::vector<StrategySpec>& strategies,
                          const ScoreOptions& options);

} // namespace pest
