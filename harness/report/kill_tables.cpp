// The tables of the Kills view. A scope is one module or, with an empty name, all of them.
#include "report/page_tables.hpp"
#include "trial/kill_rows.hpp"

#include <algorithm>
#include <numeric>

namespace pest {
namespace {

struct KillScope {
    std::string name;
    std::vector<const Module*> modules;
    std::vector<StrategyKills> strategies; // each with the variants of all those modules, end to end
};

// Only a strategy that every module ran alike has the same faults and budget behind each of its figures.
KillScope scope_of_all(const std::vector<ModuleReport>& modules) {
    KillScope scope;
    for (const ModuleReport& report : modules)
        scope.modules.push_back(&report.kills.module);
    for (const StrategyKills& first : modules.front().kills.strategies) {
        const auto terms = [](const StrategyKills& column) {
            const StrategySpec& spec = column.strategy;
            return std::tie(spec.name, spec.definition, spec.sets, spec.size);
        };
        StrategyKills pooled{first.strategy};
        std::size_t ran = 0;
        for (const ModuleReport& report : modules)
            for (const StrategyKills& column : report.kills.strategies)
                if (terms(column) == terms(first)) {
                    pooled.variants.insert(pooled.variants.end(), column.variants.begin(),
                                           column.variants.end());
                    ++ran;
                }
        if (ran == modules.size())
            scope.strategies.push_back(std::move(pooled));
    }
    return scope;
}

Table kill_table_with(std::initializer_list<const char*> keys) {
    Table table = table_with(keys);
    for (const char* name :
         {"strategy", "variants", "variants_killed", "sets", "sets_killed", "kill_share", "tests",
          "tests_failed", "invalid", "first_kill", "failure_rate", "failure_rate_high", "location",
          "execution", "infection", "propagation", "sensitivity", "predicted"})
        table.columns.push_back({name});
    std::ranges::copy(fault_columns(), std::back_inserter(table.columns));
    return table;
}

void add_kill_row(Table& table, std::vector<Table::Cell> row, const StrategySpec& strategy,
                  const Kills& kills) {
    row.insert(row.end(), {strategy.name, kills.variants, kills.variants_killed, kills.sets,
                           kills.sets_killed, Share{kills.sets_killed, kills.sets}.rate(), kills.tests,
                           kills.tests_failed, kills.invalid, kills.first_kill(), kills.failure_rate(),
                           exact_interval(Share{kills.tests_failed, kills.tests - kills.invalid}).high,
                           kills.pie.location, kills.pie.execution, kills.pie.infection,
                           kills.pie.propagation, kills.pie.sensitivity, kills.pie.predicted});
    std::ranges::copy(fault_cells(kills), std::back_inserter(row));
    table.add(std::move(row));
}

void add_class_kills(Table& table, const KillScope& scope, const Taxonomy& taxonomy) {
    std::map<std::string, std::vector<std::size_t>> members; // of each class and those below it
    std::size_t index = 0;
    for (const Module* module : scope.modules)
        for (const Variant& variant : module->variants) {
            for (const std::string& code : class_path(taxonomy, class_of(taxonomy, *module, variant)))
                members[code].push_back(index);
            ++index;
        }
    for (const auto& [code, variants] : members)
        for (const StrategyKills& column : scope.strategies)
            add_kill_row(table, {scope.name, taxonomy.name, code}, column.strategy, column.pooled(variants));
}

void add_scope(PageTables& tables, const KillScope& scope, const std::vector<Taxonomy>& taxonomies) {
    for (const StrategyKills& column : scope.strategies) {
        const StrategySpec& spec = column.strategy;
        const Correlation fit = column.rank_correlation(&Prediction::predicted, spearman_test);
        tables["strategies"].add({scope.name, spec.name, spec.definition, spec.sets,
                                  spec.size == Setup::unlimited ? Table::Cell() : spec.size, fit.count, fit.r,
                                  quoted_p(fit)});
        std::vector<std::size_t> everyone(column.variants.size());
        std::iota(everyone.begin(), everyone.end(), 0);
        add_kill_row(tables["total_kills"], {scope.name}, spec, column.pooled(everyone));
    }
    for (const Taxonomy& taxonomy : taxonomies)
        add_class_kills(tables["class_kills"], scope, taxonomy);
}

} // namespace

void add_kill_tables(PageTables& tables, const std::vector<ModuleReport>& modules,
                     const std::vector<Taxonomy>& taxonomies) {
    tables["strategies"] = table_with(
        {"module", "strategy", "definition", "sets", "size", "variants", "spearman", "spearman_p"});
    tables["kills"] = kill_table_with({"module", "variant"});
    tables["class_kills"] = kill_table_with({"module", "taxonomy", "class"});
    tables["total_kills"] = kill_table_with({"module"});
    if (modules.size() > 1)
        add_scope(tables, scope_of_all(modules), taxonomies);
    for (const ModuleReport& report : modules) {
        const Module& module = report.kills.module;
        add_scope(tables, {module.name, {&module}, report.kills.strategies}, taxonomies);
        for (const StrategyKills& column : report.kills.strategies)
            for (std::size_t index = 0; index < module.variants.size(); ++index)
                add_kill_row(tables["kills"], {module.name, module.variants[index].name}, column.strategy,
                             column.variants[index]);
    }
}

} // namespace pest
