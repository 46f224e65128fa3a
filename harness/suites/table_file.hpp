// A table that is not a suite, such as a roster.
#pragma once

#include "base/files.hpp"

#include <vector>

namespace pest {

// The cells of each row of a CSV file, or of a spreadsheet's first sheet. The first row is at index 0.
std::vector<std::vector<std::string>> read_table(const fs::path& path);

} // namespace pest
