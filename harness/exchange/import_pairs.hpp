// Makes a module of each pair of a wrong and a right program in a collection.
#pragma once

#include "exchange/import.hpp"

namespace pest {

struct ImportedPair {
    std::string name; // of its module
    fs::path folder;
    fs::path right;
    fs::path wrong;
    std::string problem; // if not empty, why it has no module
    Import import;       // whose one version is the wrong program
};

// options.out gets a folder for each module, and left-out.txt. options.suites are added to every pair's own.
std::vector<ImportedPair> import_pairs(const fs::path& collection, const ImportOptions& options);

} // namespace pest
