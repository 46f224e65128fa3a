// Kill tables as rows for programs: the columns of `pest run --format csv`.
#pragma once

#include "base/table.hpp"
#include "trial/kill_table.hpp"

namespace pest {

// tests_reached, tests_infected and infection_exact; then the survivors for each cause. All are empty unless
// the faults were traced.
std::vector<Table::Column> fault_columns();
std::vector<Table::Cell> fault_cells(const Kills& kills);

Table kill_rows(const std::vector<KillTable>& tables, const Taxonomy& taxonomy, bool by_class);

} // namespace pest
