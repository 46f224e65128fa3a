#include "report/study_tables.hpp"

#include "base/text.hpp"
#include "study/observations.hpp"

#include <algorithm>
#include <fmt/format.h>

namespace pest {
namespace {

using Names = std::vector<std::string>;

// One module, or those that every strategy ran.
struct AnswerScope {
    const Figures& figures;
    std::string module;
    Names modules;
    std::string words;

    Names modules_without_valid_test(const std::string& strategy) const {
        Names found = modules;
        std::erase_if(found, [&](const std::string& name) {
            return any_test_valid(find_score(figures, name, strategy)->invalid_share);
        });
        return found;
    }
};

std::string p_in_words(double p) {
    if (p < 0.0001)
        return "p < 0.0001";
    const std::string rounded = fmt::format("{:.2g}", p);
    return "p = " + (rounded == "0.05" ? fmt::format("{:.4g}", p) : rounded);
}

// Turned so that its A12 is that of `first`.
Contrast contrast_of(const AnswerScope& scope, const Score& first, const Score& second,
                     Contrast StrategyPair::* measure) {
    const auto& pairs = scope.module.empty() ? scope.figures.overall_pairs : scope.figures.pairs;
    const StrategyPair& pair = *std::ranges::find_if(pairs, [&](const StrategyPair& any) {
        return any.module == scope.module &&
               std::minmax(any.a, any.b) == std::minmax(first.strategy, second.strategy);
    });
    Contrast contrast = pair.*measure;
    contrast.a12 = pair.a == first.strategy ? contrast.a12 : 1 - contrast.a12;
    return contrast;
}

std::string single_observations(const Score& first, const Score& second, double a12) {
    if (first.trials == second.trials)
        return fmt::format("That lead has no p-value: {}, which is a single observation.\n",
                           first.fixed && second.fixed ? "each is one fixed suite" : "each has one trial");
    const Score& single = first.trials == 1 ? first : second;
    return fmt::format("That lead has no p-value: {} {}, which is a single observation (A12 = {:.2f}).\n",
                       single.strategy, single.fixed ? "is one fixed suite" : "has one trial", a12);
}

std::string certainty(const AnswerScope& scope, const Score& first, const Score& second,
                      Contrast StrategyPair::* measure) {
    if (const Names untested = scope.modules_without_valid_test(second.strategy); !untested.empty())
        return fmt::format("That lead proves nothing while {} has no valid test on {}.\n", second.strategy,
                           join(untested, ", "));
    const Contrast contrast = contrast_of(scope, first, second, measure);
    if (!contrast.test)
        return single_observations(first, second, contrast.a12);
    const std::string trials = first.trials == second.trials
                                   ? counted(first.trials, "trial")
                                   : fmt::format("{} and {} trials", first.trials, second.trials);
    if (!can_be_significant(contrast.test->least_p_holm))
        return fmt::format(
            "That lead could be chance: A12 = {:.2f}, and {} are too few for any test to tell.\n",
            contrast.a12, trials);
    const char* judgement = !contrast.test->significant() ? "That lead could be chance"
                            : contrast.a12 > 0.5
                                ? "That lead is significant"
                                : "That lead comes from a few trials, and a typical trial goes the other way";
    const std::string doubt = second.invalid_share > 0.5 && contrast.test->significant()
                                  ? fmt::format(", but most tests of {} were invalid", second.strategy)
                                  : "";
    return fmt::format("{}{}: A12 = {:.2f}, {} (Mann-Whitney with Holm's correction, {}).\n", judgement,
                       doubt, contrast.a12, p_in_words(contrast.test->p_holm), trials);
}

std::string lead_over_runner_up(const AnswerScope& scope, const std::vector<Score>& ranked) {
    const Score& first = ranked[0];
    const Score& second = ranked[1];
    if (first.mean_killed > second.mean_killed)
        return fmt::format(
                   "{} is ahead {}: it kills {:.2f} of {} faults in a trial ({}), {:.3g} more than {}.\n",
                   first.strategy, scope.words, first.mean_killed, first.faults,
                   percent_text(first.share.mean), first.mean_killed - second.mean_killed, second.strategy) +
               certainty(scope, first, second, &StrategyPair::kills);
    Names tied;
    for (const Score& score : ranked)
        if (score.mean_killed == first.mean_killed)
            tied.push_back(score.strategy);
    tied.pop_back();
    std::string tie = fmt::format(
        "No strategy is ahead in kills {}: {} and {} each kill {:.2f} of {} faults in a trial.\n",
        scope.words, join(tied, ", "), ranked[tied.size()].strategy, first.mean_killed, first.faults);
    if (first.napfd.mean == second.napfd.mean)
        return tie;
    return tie +
           fmt::format("{} kills them sooner: its NAPFD is {:.4f}, against {:.4f} for {}.\n", first.strategy,
                       first.napfd.mean, second.napfd.mean, second.strategy) +
           certainty(scope, first, second, &StrategyPair::napfd);
}

// A strategy with no valid test on some module is in the ranks, but no lead over it is claimed.
std::string ranking_in_words(const AnswerScope& scope, const Friedman& ranking) {
    const Names& names = scope.figures.manifest.plan.strategies;
    const std::vector<double>& ranks = ranking.mean_ranks;
    const auto is_tested = [&](const std::string& name) {
        return scope.modules_without_valid_test(name).empty();
    };
    if (std::ranges::count_if(names, is_tested) < 2)
        return "";
    if (!ranking.test)
        return "Too few modules tell the strategies apart to show that one is better in general.\n";
    const std::string p = p_in_words(ranking.test->p);
    if (ranking.test->p >= significance_level)
        return fmt::format("Module by module, no strategy is shown to be better in general (Friedman, {}).\n",
                           p);
    const std::size_t best = std::ranges::min_element(ranks) - ranks.begin();
    Names beaten;
    for (std::size_t other = 0; other < names.size(); ++other)
        if (ranks[other] - ranks[best] > ranking.test->critical_difference && is_tested(names[other]))
            beaten.push_back(names[other]);
    return fmt::format(
        "Module by module, {} has the best mean rank, {:.2f} (Friedman, {}), and leads {} by more "
        "than the critical difference of {:.2f}.\n",
        names[best], ranks[best], p, beaten.empty() ? "no strategy" : join(beaten, ", "),
        ranking.test->critical_difference);
}

// What must be known of one strategy before its figures are read. `module` is empty for every module.
std::string caveats_of(const Figures& figures, const std::string& strategy, const std::string& module) {
    Names skipped;
    for (const Skip& skip : figures.skips)
        if (skip.strategy == strategy && (module.empty() || skip.module == module))
            skipped.push_back(skip.module);
    Names idle;
    Names invalid;
    std::size_t most_trials = 0;
    for (const Score& score : figures.by_module) {
        if (score.strategy != strategy || (!module.empty() && score.group != module))
            continue;
        most_trials = std::max(most_trials, score.trials);
        if (!score.invalid_share)
            idle.push_back(score.group);
        else if (*score.invalid_share > 0)
            invalid.push_back(fmt::format("{} on {}", invalid_text(*score.invalid_share), score.group));
    }
    std::string text;
    if (!skipped.empty())
        text += fmt::format("{} skipped {}, and is not ranked there.\n", strategy, join(skipped, ", "));
    if (!idle.empty())
        text += fmt::format("{} gave no test on {}.\n", strategy, join(idle, ", "));
    if (!invalid.empty())
        text += fmt::format("{} has invalid tests, which kill nothing: {}; pest run shows why.\n", strategy,
                            join(invalid, ", "));
    if (const Score* score = find_score(figures, module, strategy); score && score->trials < most_trials)
        text +=
            fmt::format("{} has more trials on some modules than on others; figures across modules take the "
                        "first {} of each.\n",
                        strategy, score->trials);
    return text;
}

std::string verdict_of(const AnswerScope& scope) {
    const Figures& figures = scope.figures;
    std::vector<Score> ranked =
        best_first(scope.module.empty() ? figures.by_strategy : figures.by_module, scope.module);

    std::erase_if(ranked, [](const Score& score) { return !any_test_valid(score.invalid_share); });
    if (ranked.empty())
        return fmt::format("No strategy gave a valid test {}, so none is ahead.\n", scope.words);
    if (ranked.size() == 1)
        return fmt::format("{} kills {:.2f} of {} faults in a trial {}; {}.\n", ranked[0].strategy,
                           ranked[0].mean_killed, ranked[0].faults, scope.words,
                           figures.manifest.plan.strategies.size() > 1
                               ? "no other strategy gave a valid test, so there is nothing to compare it with"
                               : "name a second strategy to compare it with");
    return lead_over_runner_up(scope, ranked) +
           (figures.ranking && scope.module.empty() ? ranking_in_words(scope, *figures.ranking) : "");
}

} // namespace

std::string plain_answer(const Figures& figures, const std::string& module) {
    std::string caveats;
    for (const std::string& strategy : figures.manifest.plan.strategies)
        caveats += caveats_of(figures, strategy, module);
    for (const auto& [name, faults] : figures.noted)
        if (module.empty() || name == module)
            caveats += fmt::format(
                "PEST's own limits or sandbox decided some verdicts of {} on {}; see note in trials.csv.\n",
                join(Names(faults.begin(), faults.end()), ", "), name);
    const Names modules = module.empty() ? figures.common_modules : Names{module};
    if (modules.empty())
        return caveats + "No module was run by every strategy, so none is ahead overall; see modules.csv and "
                         "pairs.csv.\n";
    const std::string words = modules.size() == 1 ? "on " + modules[0]
                                                  : fmt::format("on the {} modules{}", modules.size(),
                                                                figures.skips.empty() ? "" : " that all ran");
    return caveats + verdict_of({figures, module, modules, words});
}

std::string invalid_text(double share) { return share > 0 && share < 0.001 ? "<0.1%" : percent_text(share); }

std::string trials_in_words(const Figures& figures) {
    std::size_t fewest = SIZE_MAX;
    std::size_t most = 0;
    for (const Score& score : figures.by_module) {
        fewest = std::min(fewest, score.trials);
        most = std::max(most, score.trials);
    }
    return fmt::format("{}{} of {} {}", fewest < most ? fmt::format("{} to ", fewest) : "",
                       counted(most, "trial"), figures.budget, figures.unit);
}

} // namespace pest
