#include "study/figures.hpp"

#include <algorithm>
#include <fmt/format.h>

namespace pest {
namespace {

std::string p_in_words(double p) { return p < 0.0001 ? "p < 0.0001" : fmt::format("p = {:.2g}", p); }

// The overall test of two strategies, turned so that its A12 is that of `first`.
StrategyPair overall_pair(const Figures& figures, const std::string& first, const std::string& second) {
    StrategyPair pair =
        *std::find_if(figures.overall_pairs.begin(), figures.overall_pairs.end(), [&](const auto& any) {
            return std::minmax(any.a, any.b) == std::minmax(first, second);
        });
    if (pair.a != first) {
        pair.kills.a12 = 1 - pair.kills.a12;
        pair.napfd.a12 = 1 - pair.napfd.a12;
    }
    return pair;
}

std::string certainty(const MannWhitney& test, double p_holm, std::size_t trials) {
    const char* judgement = p_holm >= significance_level ? "That lead could be chance"
                            : test.a12 > 0.5
                                ? "That lead is significant"
                                : "That lead comes from a few trials, and a typical trial goes the other way";
    return fmt::format("{}: A12 = {:.2f}, {} (Mann-Whitney with Holm's correction, {} trial{}).\n", judgement,
                       test.a12, p_in_words(p_holm), trials, trials == 1 ? "" : "s");
}

std::string lead_over_runner_up(const Figures& figures, const std::string& scope) {
    const Score& first = figures.by_strategy[0];
    const Score& second = figures.by_strategy[1];
    const StrategyPair pair = overall_pair(figures, first.strategy, second.strategy);
    const std::size_t trials = figures.manifest.plan.trials;
    if (first.mean_killed > second.mean_killed)
        return fmt::format("{} is ahead {}: it kills {:.2f} of {} faults in a trial ({:.1f}%), {:.3g} more "
                           "than {}.\n",
                           first.strategy, scope, first.mean_killed, first.faults, 100 * first.share.mean,
                           first.mean_killed - second.mean_killed, second.strategy) +
               certainty(pair.kills, pair.p_holm, trials);
    std::vector<std::string> tied;
    for (const Score& score : figures.by_strategy)
        if (score.mean_killed == first.mean_killed)
            tied.push_back(score.strategy);
    tied.pop_back();
    std::string tie = fmt::format(
        "No strategy is ahead in kills {}: {} and {} each kill {:.2f} of {} faults in a trial.\n", scope,
        fmt::join(tied, ", "), figures.by_strategy[tied.size()].strategy, first.mean_killed, first.faults);
    if (first.napfd.mean == second.napfd.mean)
        return tie;
    return tie +
           fmt::format("{} kills them sooner: its NAPFD is {:.4f}, against {:.4f} for {}.\n", first.strategy,
                       first.napfd.mean, second.napfd.mean, second.strategy) +
           certainty(pair.napfd, pair.napfd_p_holm, trials);
}

std::string ranking_in_words(const Figures& figures) {
    const Friedman& ranking = *figures.ranking;
    if (!ranking.p)
        return "Module by module, the strategies tie everywhere.\n";
    if (*ranking.p >= significance_level)
        return fmt::format("Module by module, no strategy is shown to be better in general (Friedman, {}).\n",
                           p_in_words(*ranking.p));
    const std::vector<std::string>& names = figures.manifest.plan.strategies;
    const auto& ranks = ranking.mean_ranks;
    const std::size_t best = std::min_element(ranks.begin(), ranks.end()) - ranks.begin();
    std::vector<std::string> beaten;
    for (std::size_t other = 0; other < names.size(); ++other)
        if (ranks[other] - ranks[best] > ranking.critical_difference)
            beaten.push_back(names[other]);
    return fmt::format(
        "Module by module, {} has the best mean rank, {:.2f} (Friedman, {}), and leads {} by more than "
        "the critical difference of {:.2f}.\n",
        names[best], ranks[best], p_in_words(*ranking.p),
        beaten.empty() ? "no strategy" : fmt::to_string(fmt::join(beaten, ", ")),
        ranking.critical_difference);
}

std::string skips_in_words(const Figures& figures) {
    std::string text;
    for (const std::string& strategy : figures.manifest.plan.strategies) {
        std::vector<std::string> modules;
        for (const Skip& skip : figures.skips)
            if (skip.strategy == strategy)
                modules.push_back(skip.module);
        if (!modules.empty())
            text +=
                fmt::format("{} skipped {}, and is not ranked there.\n", strategy, fmt::join(modules, ", "));
    }
    return text;
}

} // namespace

std::string plain_answer(const Figures& figures) {
    const std::string skips = skips_in_words(figures);
    const std::size_t common = figures.common_modules.size();
    if (common == 0)
        return skips + "No module was run by every strategy, so none is ahead overall; see modules.csv and "
                       "pairs.csv.\n";
    const std::string scope =
        common == 1 ? "on " + figures.common_modules[0]
                    : fmt::format("on the {} modules{}", common, skips.empty() ? "" : " that all ran");
    if (const Score& only = figures.by_strategy[0]; figures.by_strategy.size() == 1)
        return skips +
               fmt::format(
                   "{} kills {:.2f} of {} faults in a trial {}; name a second strategy to compare it with.\n",
                   only.strategy, only.mean_killed, only.faults, scope);
    return skips + lead_over_runner_up(figures, scope) + (figures.ranking ? ranking_in_words(figures) : "");
}

} // namespace pest
