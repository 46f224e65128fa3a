// Finds the programs in the folders that courses and contests keep.
#pragma once

#include "base/files.hpp"

#include <vector>

namespace pest {

// The attempts in `folder`, in natural order. A folder within it is one attempt, unless it holds several
// programs and none of them is at `usual_entry`: then its own attempts take its place.
std::vector<fs::path> attempts_in(const fs::path& folder, const std::string& function,
                                  const fs::path& usual_entry);

// The sources directly in `folder` that define the function, in natural order.
std::vector<fs::path> programs_in(const fs::path& folder, const std::string& function);

// The folder and every one below it but the hidden ones, in natural order.
std::vector<fs::path> folders_from(const fs::path& folder);

} // namespace pest
