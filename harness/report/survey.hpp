// The measurements that a report makes for itself.
#pragma once

#include "report/report.hpp"

namespace pest {

// Runs each variant's witness on it and on the oracle.
ModuleReport with_witnesses(KillTable table, unsigned jobs);

// The module's default strategies, after those general ones that suit it, which get one budget in every
// module.
std::vector<StrategySpec> survey_strategies(const Workbench& bench, const TestOptions& options);

// PIE and mutation analysis of the oracle, on the first `sample` tests of the strategy.
SourceReport survey_source(const Workbench& bench, StrategySpec strategy, std::size_t sample,
                           const KillTableOptions& options);

} // namespace pest
