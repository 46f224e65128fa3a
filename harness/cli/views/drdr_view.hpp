// The tables of pest pie --correlate.
#pragma once

#include "cli/target.hpp"
#include "pie/pie.hpp"

namespace pest {

// A row for each summary of infection: its correlation with DRDR over the assignments.
Table drdr_fits(const TargetRun& run, const PieResult& result);
// A row for each of those assignments.
Table drdr_scatter(const TargetRun& run, const PieResult& result);

} // namespace pest
