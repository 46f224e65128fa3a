#include "study/observations.hpp"

#include "statistics/correlation.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace pest {
namespace {

// Under a budget in seconds, the same tests get further in one trial than in another.
bool trials_agree(const TrialOutcomes& trials, const Plan& plan) {
    const auto same = [&](const Outcome& a, const Outcome& b) {
        return a.first_kill == b.first_kill &&
               (plan.budget_seconds || (a.tests == b.tests && a.invalid == b.invalid));
    };
    return trials.size() > 1 && std::ranges::all_of(trials, [&](const std::vector<Outcome>& trial) {
               return std::ranges::equal(trial, trials.front(), same);
           });
}

// Each variant stops at its first kill, so a trial's longest run is the one that saw all its tests.
std::optional<double> invalid_share_of(std::span<const std::vector<Outcome>> trials) {
    double tests = 0;
    double invalid = 0;
    for (const std::vector<Outcome>& trial : trials) {
        const Outcome& longest = *std::ranges::max_element(trial, {}, &Outcome::tests);
        tests += static_cast<double>(longest.tests);
        invalid += static_cast<double>(longest.invalid);
    }
    return tests == 0 ? std::nullopt : std::optional(invalid / tests);
}

Observations observe(const Study& study, std::size_t module, std::size_t strategy) {
    const TrialOutcomes& stored = study.results[module].by_strategy[strategy];
    const Variation variation = study.manifest.repetition(module, strategy).variation;
    const bool fixed = variation == Variation::fixed ||
                       (variation == Variation::unknown && trials_agree(stored, study.manifest.plan));
    const auto trials = std::span(stored).first(fixed ? 1 : stored.size());
    return {trials, fixed, invalid_share_of(trials)};
}

// A fault that nothing kills is not subsumed. Nor is one that a trial missed while it killed all the faults
// that the sample left: so a trial that kills every subsuming fault has killed every fault.
std::vector<bool> subsuming_faults(const std::vector<FaultProfile>& profiles,
                                   const std::vector<Observations>& by_strategy) {
    std::vector<bool> subsuming(profiles.size());
    std::transform(profiles.begin(), profiles.end(), subsuming.begin(),
                   [](const auto& profile) { return !profile.subsumed; });
    const auto passes = [](const FaultProfile& profile, const Outcome& outcome) {
        return profile.subsumed || outcome.first_kill;
    };
    for (const Observations& observations : by_strategy)
        for (const std::vector<Outcome>& trial : observations.trials)
            if (std::ranges::equal(profiles, trial, passes))
                for (std::size_t fault = 0; fault < trial.size(); ++fault)
                    subsuming[fault] = subsuming[fault] || !trial[fault].first_kill;
    return subsuming;
}

double napfd_of_trial(std::vector<Lifetime> lifetimes, const Plan& plan) {
    const double ticks = plan.budget_seconds ? 1e6 : 1; // microseconds stand in for tests
    for (Lifetime& lifetime : lifetimes)
        lifetime.time = std::max(1.0, std::round(lifetime.time * ticks));
    return napfd(lifetimes, std::round(budget_of(plan) * ticks));
}

void add_trial(TrialSeries& series, const ObservedStudy& study, const FaultGroup& group,
               std::size_t strategy) {
    const Plan& plan = study.manifest.plan;
    const std::size_t trial = series.kills.size();
    std::vector<Lifetime> lifetimes;
    std::vector<double>& times = series.kill_times.emplace_back();
    double& subsuming_kills = series.subsuming_kills.emplace_back();
    for (const auto [module, fault] : group) {
        const Observations& own = study.modules[module].by_strategy[strategy];
        lifetimes.push_back(lifetime_of(own.trials[own.fixed ? 0 : trial][fault], plan));
        if (lifetimes.back().killed) {
            times.push_back(lifetimes.back().time);
            subsuming_kills += study.modules[module].subsuming[fault] ? 1 : 0;
        }
    }
    std::ranges::sort(times);
    series.kills.push_back(static_cast<double>(times.size()));
    series.napfd.push_back(napfd_of_trial(std::move(lifetimes), plan));
}

TrialSeries series_of(const ObservedStudy& study, const FaultGroup& group, std::size_t strategy) {
    TrialSeries series{.strategy = study.manifest.plan.strategies[strategy], .faults = group.size()};
    std::size_t trials = SIZE_MAX;
    std::vector<double> invalid_shares;
    std::optional<std::size_t> last_module;
    for (const FaultPlace& place : group) {
        const Observations& own = study.modules[place.module].by_strategy[strategy];
        series.subsuming_faults += study.modules[place.module].subsuming[place.fault] ? 1 : 0;
        series.ever_killed += std::ranges::any_of(
            own.trials, [&](const auto& trial) { return trial[place.fault].first_kill.has_value(); });
        series.fixed = series.fixed && own.fixed;
        trials = own.fixed ? trials : std::min(trials, own.trials.size());
        if (std::exchange(last_module, place.module) != place.module && own.invalid_share)
            invalid_shares.push_back(*own.invalid_share);
    }
    if (!invalid_shares.empty())
        series.invalid_share = mean_of(invalid_shares);
    while (series.kills.size() < (series.fixed ? 1 : trials))
        add_trial(series, study, group, strategy);
    return series;
}

} // namespace

ObservedStudy::ObservedStudy(const Study& study) : manifest(study.manifest), modules(study.results.size()) {
    for (std::size_t module = 0; module < modules.size(); ++module) {
        for (std::size_t strategy = 0; strategy < manifest.plan.strategies.size(); ++strategy)
            modules[module].by_strategy.push_back(observe(study, module, strategy));
        modules[module].subsuming =
            subsuming_faults(study.results[module].profiles, modules[module].by_strategy);
    }
}

std::vector<TrialSeries> all_series_of(const ObservedStudy& study, const FaultGroup& group) {
    std::vector<TrialSeries> all;
    for (std::size_t strategy = 0; strategy < study.manifest.plan.strategies.size(); ++strategy) {
        FaultGroup run = group;
        std::erase_if(run,
                      [&](const FaultPlace& place) { return !study.manifest.runs(place.module, strategy); });
        if (!run.empty())
            all.push_back(series_of(study, run, strategy));
    }
    return all;
}

double budget_of(const Plan& plan) { return plan.budget_seconds.value_or(static_cast<double>(plan.budget)); }

// A strategy that ran out of tests early would never have killed the fault, so it too is censored at the
// budget.
Lifetime lifetime_of(const Outcome& outcome, const Plan& plan) {
    if (!outcome.first_kill)
        return {budget_of(plan), false};
    const double time =
        plan.budget_seconds ? outcome.first_kill_seconds : static_cast<double>(*outcome.first_kill);
    return {std::min(time, budget_of(plan)), true};
}

} // namespace pest
