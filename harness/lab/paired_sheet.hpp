// Tests that a student hands in as pairs of files, such as 1.in and 1.out.
#pragma once

#include "lab/pile.hpp"

namespace pest {

// Empty unless some of these files of the pile are such pairs. A pair's row is its place in their order.
std::optional<Sheet> read_paired_sheet(const Pile& pile, const std::vector<fs::path>& names,
                                       const TestForm& form);

} // namespace pest
