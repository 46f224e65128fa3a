// What compare, merge and tables print and save once a study is finished.
#pragma once

#include "base/files.hpp"
#include "base/table.hpp"

namespace pest {

// Saves in `out` the tables of the result folder that are not there yet, and prints the summary.
void conclude_study(const fs::path& folder, const fs::path& out, Format format);

} // namespace pest
