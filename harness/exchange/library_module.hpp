// A module whose oracle is a driver and one version of a library.
#pragma once

#include "exchange/git_repository.hpp"

namespace pest {

struct Library {
    fs::path driver;                // a file, or else a path in the repository
    std::vector<fs::path> sources;  // files and folders in the repository
    std::string function;           // empty for oracle, LLVMFuzzerTestOneInput, or else main
    std::vector<std::string> flags; // their paths start in the repository
};

// Writes the oracle's files and module.toml. Returns the path in the repository of each source and header
// of the library, by its absolute path in the module.
std::map<fs::path, fs::path> store_library(const GitRepository& repository, const Library& library,
                                           const fs::path& module_folder);

} // namespace pest
