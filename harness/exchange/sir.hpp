// A program as the Software-artifact Infrastructure Repository lays it out.
#pragma once

#include "base/files.hpp"

#include <map>
#include <set>
#include <vector>

namespace pest {

struct SirProgram {
    fs::path folder;
    fs::path original;              // source.alt/source.orig
    std::vector<fs::path> versions; // versions.alt/versions.orig/vN, by number
    fs::path universe;
};

SirProgram find_sir_program(const fs::path& folder); // an Error names the part that is missing

// Writes suites/universe.jsonl, in which test N is line N of the universe with all that it reads.
// Returns the lines that name a file in inputs/ that is not there.
std::vector<std::size_t> store_sir_universe(const SirProgram& program, const fs::path& module_folder);

struct SirPlans {
    std::map<std::string, std::size_t> suites; // how many, by family
    std::vector<std::string> problems;         // archives that could not be read
};

// Writes the ready-made suites as plans/FAMILY/NAME, with the files that they read in plans/inputs.
SirPlans store_sir_plans(const SirProgram& program, const fs::path& module_folder);

struct FaultMatrix {
    std::size_t tests = 0;
    std::map<std::string, std::set<std::size_t>> kills; // by version; tests count from 0
};

FaultMatrix parse_fault_matrix(std::string_view text, const std::string& file_name);

} // namespace pest
