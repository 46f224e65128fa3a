// The table of pest pie --correlate.
#pragma once

#include "analysis/pie.hpp"
#include "base/table.hpp"

namespace pest {

// A row for each summary of infection: its correlation with DRDR over the assignments.
Table drdr_table(const PieResult& result);

} // namespace pest
