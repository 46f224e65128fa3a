#include "trial/kill_rows.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <cmath>

namespace pest {
namespace {

void append_kill_figures(std::vector<Table::Cell>& row, const Kills& kills) {
    // A median is a whole number, or falls halfway between two.
    const std::optional<double> median = kills.first_kill();
    const Table::Cell first_kill =
        median && *median == std::floor(*median) ? Table::Cell(static_cast<std::size_t>(*median)) : median;
    const Prediction& pie = kills.pie;
    row.insert(row.end(),
               {kills.sets, kills.sets_killed, kills.tests, kills.tests_failed, kills.invalid, first_kill,
                kills.failure_rate(), pie.location.empty() ? Table::Cell() : pie.location, pie.execution,
                pie.infection, pie.propagation, pie.sensitivity, kills.earliest_kill()});
}

} // namespace

Table kill_rows(const std::vector<KillTable>& tables, const Taxonomy& taxonomy, bool by_class) {
    Table rows{{{"module"}, {by_class ? "variants" : "variant"}}};
    if (by_class)
        rows.columns.push_back({"variants_killed"});
    for (const char* name :
         {"class", "strategy", "sets", "sets_killed", "tests", "tests_failed", "invalid", "first_kill",
          "failure_rate", "location", "execution", "infection", "propagation", "sensitivity", "earliest_kill",
          "rank_correlation", "class_title", "module_hash", "note"})
        rows.columns.push_back({name});

    for (const KillTable& table : tables) {
        std::vector<std::optional<double>> correlations;
        correlations.reserve(table.strategies.size());
        for (const StrategyKills& column : table.strategies)
            correlations.push_back(column.rank_correlation().r);

        for (const ClassMembers& members : group_by_class(table.module, taxonomy)) {
            const auto add = [&](std::vector<Table::Cell> row, std::size_t column, const Kills& kills) {
                row.insert(row.end(), {members.code, table.strategies[column].strategy.name});
                append_kill_figures(row, kills);
                std::vector<std::string> notes = kills.decided.sentences("It");
                std::ranges::copy(table.strategies[column].caveats, std::back_inserter(notes));
                row.insert(row.end(),
                           {correlations[column], members.title, table.module_hash, join(notes, " ")});
                rows.add(std::move(row));
            };
            for (std::size_t column = 0; by_class && column < table.strategies.size(); ++column) {
                const Kills kills = table.strategies[column].pooled(members.variants);
                add({table.module.name, kills.variants, kills.variants_killed}, column, kills);
            }
            for (const std::size_t variant : members.variants)
                for (std::size_t column = 0; !by_class && column < table.strategies.size(); ++column)
                    add({table.module.name, table.module.variants[variant].name}, column,
                        table.strategies[column].variants[variant]);
        }
    }
    return rows;
}

} // namespace pest
