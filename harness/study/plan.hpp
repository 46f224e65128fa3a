// What a comparison is asked to run.
#pragma once

#include "corpus/module.hpp"

namespace pest {

inline constexpr std::size_t most_plan_trials = 100'000;

struct Plan {
    std::vector<std::string> modules;    // built-in names or folders
    std::vector<std::string> strategies; // as tables show them: by label, or else as typed
    std::size_t trials = 30;
    std::size_t budget = 10'000;          // tests for each variant in each trial, unless ...
    std::optional<double> budget_seconds; // ... the budget is in CPU seconds
    std::uint64_t seed = 1;
    std::vector<Range> domain;
    bool oracle_feedback = false;
    std::size_t sample = 1000; // tests on which failure rates, sensitivity and subsumption are measured
    bool pie = true;
    fs::path folder; // where relative paths start; empty for the current folder
    std::map<std::string, std::string> definitions; // what each label stands for

    const std::string& definition_of(const std::string& strategy) const;
};

// `typed` is [LABEL=]TEXT, and the strategy is `kind` followed by TEXT.
void add_strategy(Plan& plan, const std::string& typed, const std::string& kind = "");

// Reads a study.toml. Its relative paths start beside it.
Plan read_plan(const fs::path& file);

// Throws an Error for a plan that is incomplete, names a strategy twice or passes a limit.
void check_plan(const Plan& plan);

} // namespace pest
