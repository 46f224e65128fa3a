#pragma once

#include "suites/archive.hpp"

namespace pest {

// Writes `files` into a folder in place of those that an earlier call wrote, whose hashes `record` keeps.
// Other files stay. If one of them is in the way, that is an Error that ends with `way_out`, and nothing
// changes.
void replace_written_files(const fs::path& folder, const fs::path& record,
                           const std::vector<NamedFile>& files, std::string_view way_out);

} // namespace pest
