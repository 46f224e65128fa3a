// A study's stored trials as independent observations, which every figure starts from.
#pragma once

#include "statistics/survival.hpp"
#include "study/study.hpp"

namespace pest {

// Of one strategy on one module.
struct Observations {
    std::span<const std::vector<Outcome>> trials; // one for a fixed suite, however many are stored
    bool fixed = false;
    std::optional<double> invalid_share; // none if it gave no test
};

struct ObservedModule {
    std::vector<Observations> by_strategy; // with no trials for one that skipped the module
    std::vector<bool> subsuming;           // by fault
};

// It refers to the study, which must outlive it.
struct ObservedStudy {
    const Manifest& manifest;
    std::vector<ObservedModule> modules;

    explicit ObservedStudy(const Study& study);
};

struct FaultPlace {
    std::size_t module = 0;
    std::size_t fault = 0;
};
using FaultGroup = std::vector<FaultPlace>; // in the order of the modules

// A strategy's results on a group of faults, a value for each trial. Over several modules, a fixed suite
// counts in each trial, and there are as many trials as the other modules all have.
struct TrialSeries {
    std::string strategy;
    std::vector<double> kills;
    std::vector<double> subsuming_kills;
    std::vector<double> napfd;
    std::vector<std::vector<double>> kill_times; // sorted
    std::size_t faults = 0;
    std::size_t subsuming_faults = 0;
    std::size_t ever_killed = 0;
    bool fixed = true;
    std::optional<double> invalid_share; // the mean over the modules on which it gave a test
};

// For each strategy that ran any of the group's faults, its series on those.
std::vector<TrialSeries> all_series_of(const ObservedStudy& study, const FaultGroup& group);

double budget_of(const Plan& plan); // in its own unit
Lifetime lifetime_of(const Outcome& outcome, const Plan& plan);

inline bool any_test_valid(std::optional<double> invalid_share) { return invalid_share.value_or(1) < 1; }

} // namespace pest
