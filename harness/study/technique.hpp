// What one of a plan's strategies comes to on one module: where each trial's tests come from.
#pragma once

#include "generate/strategy_spec.hpp"
#include "generate/workbench.hpp"
#include "study/study.hpp"

namespace pest {

inline constexpr std::string_view suite_prefix = "suite:file=";
inline constexpr std::string_view suites_prefix = "suites:folder=";

struct Technique {
    std::vector<StrategySpec> specs; // one for all trials, or a suite for each
    Repetition repetition;
    bool of_one_module = false; // its path names the module

    const StrategySpec& in_trial(std::size_t trial) const; // from 1
    // Of the user's own files that decide its tests; several suites are given by their hashes.
    std::vector<std::string> file_contents() const;
};

// Throws Unsuitable if it has nothing for this module, and an Error if it is wrong for any.
Technique read_technique(const Module& module, const std::string& definition, const Plan& plan);

// True if the first two trials begin with different tests. False proves nothing.
bool seed_changes_tests(const Workbench& bench, const StrategySpec& spec, const Plan& plan);

} // namespace pest
