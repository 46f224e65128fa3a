#include "study/figures.hpp"

#include "statistics/interval.hpp"

#include <algorithm>
#include <cmath>

namespace pest {
namespace {

struct FaultPlace {
    std::size_t module = 0;
    std::size_t fault = 0;
    bool subsuming = false;
};
using FaultGroup = std::vector<FaultPlace>;

// A strategy's results on a group of faults, a value for each trial.
struct TrialSeries {
    std::string strategy;
    std::vector<double> kills;
    std::vector<double> subsuming_kills;
    std::vector<double> napfd;
    std::vector<std::vector<double>> kill_times; // sorted
    std::size_t faults = 0;
    std::size_t subsuming_faults = 0;
    std::size_t ever_killed = 0;
};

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

double napfd_of_trial(std::vector<Lifetime> lifetimes, const Plan& plan) {
    const double ticks = plan.budget_seconds ? 1e6 : 1; // microseconds stand in for tests
    for (Lifetime& lifetime : lifetimes)
        lifetime.time = std::max(1.0, std::round(lifetime.time * ticks));
    return napfd(lifetimes, std::round(budget_of(plan) * ticks));
}

bool killed_in_a_trial(const TrialOutcomes& trials, std::size_t fault) {
    return std::any_of(trials.begin(), trials.end(),
                       [&](const auto& trial) { return trial[fault].first_kill.has_value(); });
}

FaultGroup faults_of_module(const Study& study, std::size_t module) {
    const ModuleResults& results = study.results[module];
    FaultGroup group;
    for (std::size_t fault = 0; fault < results.profiles.size(); ++fault) {
        bool killable = results.profiles[fault].killed;
        for (const TrialOutcomes& trials : results.by_strategy)
            killable = killable || killed_in_a_trial(trials, fault);
        group.push_back({module, fault, killable && !results.profiles[fault].subsumed});
    }
    return group;
}

TrialSeries series_of(const Study& study, const FaultGroup& group, std::size_t strategy) {
    const Plan& plan = study.manifest.plan;
    TrialSeries series{.strategy = plan.strategies[strategy], .faults = group.size()};
    for (const FaultPlace& place : group) {
        series.subsuming_faults += place.subsuming;
        series.ever_killed +=
            killed_in_a_trial(study.results[place.module].by_strategy[strategy], place.fault);
    }
    for (std::size_t trial = 0; trial < plan.trials; ++trial) {
        std::vector<Lifetime> lifetimes;
        std::vector<double>& times = series.kill_times.emplace_back();
        double& subsuming_kills = series.subsuming_kills.emplace_back();
        for (const FaultPlace& place : group) {
            lifetimes.push_back(
                lifetime_of(study.results[place.module].by_strategy[strategy][trial][place.fault], plan));
            if (lifetimes.back().killed) {
                times.push_back(lifetimes.back().time);
                subsuming_kills += place.subsuming;
            }
        }
        std::sort(times.begin(), times.end());
        series.kills.push_back(static_cast<double>(times.size()));
        series.napfd.push_back(napfd_of_trial(std::move(lifetimes), plan));
    }
    return series;
}

// For each strategy that ran any of the group's faults, its series on those.
std::vector<TrialSeries> all_series_of(const Study& study, const FaultGroup& group) {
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

// Estimated on the counts, so that equal totals give exactly equal shares.
MeanEstimate estimate_share(const std::vector<double>& counts, std::size_t faults) {
    const auto whole = static_cast<double>(faults);
    const MeanEstimate count = estimate_mean(counts, 0, whole);
    if (!count.low)
        return {count.mean / whole};
    return {count.mean / whole, *count.low / whole, *count.high / whole};
}

void add_scores(std::vector<Score>& scores, const std::string& group, const std::vector<TrialSeries>& all) {
    for (const TrialSeries& series : all) {
        scores.push_back({group, series.strategy, series.faults, mean_of(series.kills), series.ever_killed,
                          estimate_share(series.kills, series.faults), estimate_mean(series.napfd, 0, 1),
                          series.subsuming_faults});
        if (series.subsuming_faults > 0)
            scores.back().subsuming_share = estimate_share(series.subsuming_kills, series.subsuming_faults);
    }
}

std::vector<StrategyPair> pairs_of(const std::string& module, const std::vector<TrialSeries>& all) {
    std::vector<StrategyPair> pairs;
    std::vector<double> kills_p;
    std::vector<double> napfd_p;
    for (auto a = all.begin(); a != all.end(); ++a)
        for (auto b = a + 1; b != all.end(); ++b) {
            pairs.push_back({module, a->strategy, b->strategy, mann_whitney(a->kills, b->kills), 1,
                             mann_whitney(a->napfd, b->napfd), 1});
            kills_p.push_back(pairs.back().kills.p);
            napfd_p.push_back(pairs.back().napfd.p);
        }
    kills_p = holm(kills_p);
    napfd_p = holm(napfd_p);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        pairs[i].p_holm = kills_p[i];
        pairs[i].napfd_p_holm = napfd_p[i];
    }
    return pairs;
}

std::vector<double> curve_times(const Plan& plan) {
    constexpr double points_per_decade = 8;
    const double first = plan.budget_seconds ? budget_of(plan) / 1e5 : 1;
    std::vector<double> times;
    for (int point = 0; times.empty() || times.back() < budget_of(plan); ++point) {
        const double time = first * std::pow(10, point / points_per_decade);
        times.push_back(time > 0.99 * budget_of(plan) ? budget_of(plan)
                        : plan.budget_seconds         ? time
                                                      : std::round(time));
    }
    times.erase(std::unique(times.begin(), times.end()), times.end());
    return times;
}

void add_kill_curves(Figures& figures, const std::string& module, const std::vector<TrialSeries>& all) {
    for (const TrialSeries& series : all) {
        KillCurve& curve = figures.kill_curves.emplace_back(KillCurve{module, series.strategy});
        for (const double time : curve_times(figures.manifest.plan)) {
            std::vector<double> counts;
            counts.reserve(series.kill_times.size());
            for (const std::vector<double>& times : series.kill_times)
                counts.push_back(
                    static_cast<double>(std::upper_bound(times.begin(), times.end(), time) - times.begin()));
            curve.points.push_back({time, estimate_share(counts, series.faults)});
        }
    }
}

FaultSurvival survival_of(const Study& study, const FaultPlace& place, std::size_t strategy) {
    const Plan& plan = study.manifest.plan;
    const StudyModule& module = study.manifest.modules[place.module];
    FaultSurvival result{module.name, module.faults[place.fault].name, module.faults[place.fault].fault_class,
                         plan.strategies[strategy], plan.trials};
    std::vector<Lifetime> lifetimes;
    for (const std::vector<Outcome>& trial : study.results[place.module].by_strategy[strategy]) {
        lifetimes.push_back(lifetime_of(trial[place.fault], plan));
        result.trials_killed += lifetimes.back().killed;
    }
    const Interval chance = exact_interval(result.trials_killed, result.trials);
    result.low = chance.low;
    result.high = chance.high;
    result.curve = kaplan_meier(lifetimes);
    result.time_to_kill = restricted_mean(result.curve, budget_of(plan));
    result.median = median_survival(result.curve);
    return result;
}

void add_fault(Figures& figures, const Study& study, const FaultPlace& place) {
    std::vector<FaultSurvival> all;
    for (std::size_t strategy = 0; strategy < study.manifest.plan.strategies.size(); ++strategy)
        if (study.manifest.runs(place.module, strategy))
            all.push_back(survival_of(study, place, strategy));
    const std::size_t first_pair = figures.fault_pairs.size();
    std::vector<double> p;
    for (auto a = all.begin(); a != all.end(); ++a)
        for (auto b = a + 1; b != all.end(); ++b) {
            p.push_back(fisher_exact(a->trials_killed, a->trials, b->trials_killed, b->trials));
            figures.fault_pairs.push_back({a->module, a->variant, a->strategy, b->strategy, a->trials_killed,
                                           b->trials_killed, p.back()});
        }
    p = holm(p);
    for (std::size_t i = 0; i < p.size(); ++i)
        figures.fault_pairs[first_pair + i].p_holm = p[i];
    const auto finds = [](const FaultSurvival& survival) { return survival.trials_killed > 0; };
    if (all.size() > 1 && std::count_if(all.begin(), all.end(), finds) == 1)
        figures.sole_finds.push_back(*std::find_if(all.begin(), all.end(), finds));
    figures.survival.insert(figures.survival.end(), all.begin(), all.end());

    const FaultProfile& profile = study.results[place.module].profiles[place.fault];
    if (profile.sensitivity && profile.tests > 0)
        figures.predictions.push_back(
            {all[0].module, all[0].variant, all[0].fault_class, *profile.sensitivity,
             static_cast<double>(profile.tests_failed) / static_cast<double>(profile.tests)});
}

void add_fit(Figures& figures, const std::string& module) {
    std::vector<double> predicted;
    std::vector<double> measured;
    for (const FaultPrediction& prediction : figures.predictions)
        if (module.empty() || prediction.module == module) {
            predicted.push_back(prediction.sensitivity);
            measured.push_back(prediction.failure_rate);
        }
    if (!predicted.empty())
        figures.fits.push_back({module, spearman(predicted, measured), pearson(predicted, measured)});
}

void add_overall(Figures& figures, const Study& study, const std::vector<FaultGroup>& modules) {
    FaultGroup common;
    std::vector<std::vector<double>> blocks;
    for (std::size_t module = 0; module < modules.size(); ++module) {
        if (!study.manifest.modules[module].skipped_by.empty())
            continue;
        figures.common_modules.push_back(study.manifest.modules[module].name);
        common.insert(common.end(), modules[module].begin(), modules[module].end());
        std::vector<double>& block = blocks.emplace_back();
        for (const TrialSeries& series : all_series_of(study, modules[module]))
            block.push_back(mean_of(series.kills));
    }
    const std::vector<TrialSeries> all = all_series_of(study, common);
    add_scores(figures.by_strategy, "", all);
    std::sort(figures.by_strategy.begin(), figures.by_strategy.end(), [](const Score& a, const Score& b) {
        return std::tie(a.mean_killed, a.napfd.mean, b.strategy) >
               std::tie(b.mean_killed, b.napfd.mean, a.strategy);
    });
    figures.overall_pairs = pairs_of("", all);
    add_kill_curves(figures, "", all);
    if (blocks.size() > 1 && all.size() > 1)
        figures.ranking = friedman(blocks);
}

} // namespace

Figures figures_of(const Study& study) {
    const Manifest& manifest = study.manifest;
    Figures figures{manifest, manifest.plan.budget_seconds ? "CPU seconds" : "tests",
                    budget_of(manifest.plan)};
    std::vector<FaultGroup> modules;
    modules.reserve(manifest.modules.size());
    for (std::size_t module = 0; module < manifest.modules.size(); ++module)
        modules.push_back(faults_of_module(study, module));
    add_overall(figures, study, modules);

    std::map<std::string, FaultGroup> classes;
    std::map<std::string, FaultGroup> categories;
    for (std::size_t index = 0; index < modules.size(); ++index) {
        const StudyModule& module = manifest.modules[index];
        for (const auto& [strategy, reason] : module.skipped_by)
            figures.skips.push_back({module.name, strategy, reason});
        const std::vector<TrialSeries> all = all_series_of(study, modules[index]);
        if (all.empty())
            continue;
        add_scores(figures.by_module, module.name, all);
        add_kill_curves(figures, module.name, all);
        const std::vector<StrategyPair> pairs = pairs_of(module.name, all);
        figures.pairs.insert(figures.pairs.end(), pairs.begin(), pairs.end());
        for (const FaultPlace& place : modules[index]) {
            add_fault(figures, study, place);
            const std::string& code = module.faults[place.fault].fault_class;
            classes[code].push_back(place);
            categories[code.substr(0, 1)].push_back(place);
        }
    }
    for (const auto& [code, group] : classes)
        add_scores(figures.by_class, code, all_series_of(study, group));
    for (const auto& [digit, group] : categories)
        add_scores(figures.by_category, digit, all_series_of(study, group));
    add_fit(figures, "");
    for (const StudyModule& module : manifest.modules)
        add_fit(figures, module.name);
    return figures;
}

} // namespace pest
