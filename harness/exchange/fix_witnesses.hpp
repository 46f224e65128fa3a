// Seeds for a module of reversed fixes, and the search for its witnesses.
#pragma once

#include "exchange/import_git.hpp"

namespace pest {

// Writes suites/seeds.jsonl and dictionary.txt, and turns leak checks on if the oracle allows them.
void store_seeds(const GitRepository& repository, const fs::path& module_folder,
                 const GitImportOptions& options, GitImport& import);

void find_fix_witnesses(const fs::path& module_folder, const GitImportOptions& options, GitImport& import);

} // namespace pest
