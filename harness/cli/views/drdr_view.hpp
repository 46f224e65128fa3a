// The tables of pest pie --correlate.
#pragma once

#include "cli/code_view.hpp"
#include "pie/pie.hpp"

namespace pest {

// A row for each summary of infection: its correlation with DRDR over the assignments.
Table drdr_fits(const CodeView& code, const PieResult& result);
// A row for each of those assignments.
Table drdr_scatter(const CodeView& code, const PieResult& result);

} // namespace pest
