// The content-addressed cache. Any number of threads and runs can share it, and be killed at any point.
#pragma once

#include "base/files.hpp"
#include "base/hash.hpp"

#include <functional>
#include <vector>

namespace pest {

// Puts files into an empty folder, which is moved afterwards, and returns the other files whose content it
// depended on, such as included headers. If it throws, nothing is stored.
using Maker = std::function<std::vector<fs::path>(const fs::path& folder)>;

// The folder made for `key` from the present content of those files, calling `make` if there is none or it
// is damaged. It stays until this command ends.
fs::path cached(const Hash& key, const Maker& make);

// Throws a HostError if one of these files from the cache has been removed since.
void require_cached(const std::vector<fs::path>& files);

// The files in the first rule of a dependency file, as compilers and linkers write them.
std::vector<fs::path> prerequisites(std::string_view rule);

// Of a file's content, remembered for the life of the process; for PEST's tools and system headers.
const std::string& content_hash(const fs::path& file);

// For what those tools make of those objects.
Hash key_of_objects(const std::vector<fs::path>& tools, const std::vector<fs::path>& objects,
                    const std::vector<std::string>& flags);

} // namespace pest
