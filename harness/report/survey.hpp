// The measurements that a report makes for itself.
#pragma once

#include "report/report.hpp"

namespace pest {

// Runs each variant's witness on it and on the oracle.
ModuleReport with_witnesses(KillTable table, unsigned jobs);

// The named strategies. With none: the general ones that suit the module, with one budget in every module,
// and then those of its defaults that are not among them.
std::vector<StrategySpec> survey_strategies(const Workbench& bench, const TestOptions& options);

// PIE and mutation analysis of the oracle, on one set of the first strategy whose tests PEST makes, if any
// does. A suite is taken whole, unless a size is given.
std::optional<SourceReport> survey_source(const Workbench& bench, const std::vector<StrategySpec>& strategies,
                                          std::optional<std::size_t> size, const KillTableOptions& options);

} // namespace pest
