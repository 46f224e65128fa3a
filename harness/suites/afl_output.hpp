// What afl-fuzz leaves in its output folder.
#pragma once

#include "base/files.hpp"

#include <optional>
#include <vector>

namespace pest {

// The inputs that AFL++ saved, in the order in which it found them, if `folder` is its output folder, one
// instance's folder, or the queue, crashes or hangs in one.
std::optional<std::vector<fs::path>> afl_findings(const fs::path& folder);

} // namespace pest
