// The tables of the Comparisons view: a result folder's own, and three more that its diagrams need.
#include "report/page_tables.hpp"
#include "report/study_tables.hpp"

#include <algorithm>

namespace pest {
namespace {

// Each pair both ways round.
Table effect_matrix(const Figures& figures) {
    Table table = table_with({"module", "a", "b", "a12", "p", "p_holm", "significant"});
    for (const std::vector<StrategyPair>* pairs : {&figures.overall_pairs, &figures.pairs})
        for (const StrategyPair& pair : *pairs) {
            std::optional<PairTest> test = pair.kills.test;
            if (test && !can_be_significant(test->least_p_holm))
                test.reset();
            const Table::Cell p = test ? test->p : Table::Cell();
            const Table::Cell p_holm = test ? test->p_holm : Table::Cell();
            const int significant = test && test->significant() ? 1 : 0;
            table.add({pair.module, pair.a, pair.b, pair.kills.a12, p, p_holm, significant});
            table.add({pair.module, pair.b, pair.a, 1 - pair.kills.a12, p, p_holm, significant});
        }
    return table;
}

Table rank_group_table(const Figures& figures) {
    Table table = table_with({"low", "high"});
    if (figures.ranking && figures.ranking->test)
        for (const Interval group : rank_groups(*figures.ranking))
            table.add({group.low, group.high});
    return table;
}

Table prediction_points(const Figures& figures) {
    Table table = table_with({"module", "variant", "class", "sensitivity", "failure_rate"});
    for (const FaultPrediction& fault : figures.predictions)
        table.add({fault.module, fault.variant, fault.fault_class, fault.sensitivity, fault.failure_rate});
    return table;
}

} // namespace

std::vector<Interval> rank_groups(const Friedman& ranking) {
    std::vector<double> ranks = ranking.mean_ranks;
    std::ranges::sort(ranks);
    std::vector<Interval> groups;
    auto covered = ranks.begin();
    for (auto first = ranks.begin(); first != ranks.end(); ++first) {
        const auto end = std::upper_bound(first, ranks.end(), *first + ranking.test->critical_difference);
        if (end - first > 1 && end > covered)
            groups.push_back({*first, *(end - 1)});
        covered = end;
    }
    return groups;
}

void add_study_tables(PageTables& tables, const std::vector<StudyReport>& studies) {
    tables["studies"] = table_with({"study", "answer", "trials", "budget", "unit", "seed"});
    for (std::size_t index = 0; index < studies.size(); ++index) {
        const Figures& figures = studies[index].figures;
        const Plan& plan = figures.manifest.plan;
        const auto own = [&](std::string_view name) -> Table& {
            return tables[fmt::format("study/{}/{}", index, name)];
        };
        tables["studies"].add({studies[index].name, plain_answer(figures), plan.trials, figures.budget,
                               figures.unit, std::to_string(plan.seed)});
        constexpr std::array shown{"strategies",      "modules",     "classes",    "ranks",  "survival",
                                   "survival_curves", "kill_curves", "prediction", "skipped"};
        for (StudyTable& table : data_tables(figures))
            if (std::ranges::count(shown, table.name) > 0)
                own(table.name) = std::move(table.table);
        own("effects") = effect_matrix(figures);
        own("rank_groups") = rank_group_table(figures);
        own("predictions") = prediction_points(figures);
    }
}

} // namespace pest
