// Zip files and compressed tar files, in memory: nothing is ever unpacked under a name that an archive chose.
#pragma once

#include "base/files.hpp"

#include <vector>

namespace pest {

struct NamedFile {
    fs::path name; // relative
    std::string bytes;
};

// The regular files, in natural order of name, without the stray ones. Past 1 GiB in all it is an Error.
std::vector<NamedFile> read_archive(const fs::path& archive);

// The same bytes for the same files.
std::string zip_of(const std::vector<NamedFile>& files);

} // namespace pest
