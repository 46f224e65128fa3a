// Kill tables as rows for programs: the columns of `pest run --format csv`.
#pragma once

#include "base/table.hpp"
#include "trial/kill_table.hpp"

namespace pest {

Table kill_rows(const std::vector<KillTable>& tables, const Taxonomy& taxonomy, bool by_class);

} // namespace pest
