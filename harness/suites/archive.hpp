// Zip files and compressed tar files, in memory: nothing is ever unpacked under a name that an archive chose.
#pragma once

#include "base/files.hpp"

#include <functional>
#include <vector>

namespace pest {

struct NamedFile {
    fs::path name; // relative
    std::string bytes;
    bool executable = false;
    std::string problem; // why archive_entries could not read it
};

// The regular files, in natural order of name, without the stray ones. Past 1 GiB in all it is an Error.
std::vector<NamedFile> read_archive(const fs::path& archive);

// For an archive of several people's files, where a bad entry must not stop the others: every entry but the
// folders and stray files, in the archive's order, with the bytes of those that are `wanted`. A link, or a
// file that is damaged or has more than `most_bytes`, gets a problem. `label` is for messages.
std::vector<NamedFile> archive_entries(const std::string& label, std::string_view packed,
                                       std::size_t most_bytes,
                                       const std::function<bool(const fs::path&)>& wanted);

// The same bytes for the same files.
std::string zip_of(const std::vector<NamedFile>& files);

} // namespace pest
