// Inputs taken from a project's own tests.
#pragma once

#include "exchange/git_repository.hpp"

namespace pest {

struct ProjectSeeds {
    std::vector<std::string> inputs; // the tests' data files, then the strings in their code; each once
    std::vector<std::string> words;  // of its fuzzing dictionaries
    std::vector<std::string> warnings;
};

ProjectSeeds project_seeds(const GitRepository& repository);

// The values of a C or C++ source's strings, with adjacent ones joined.
std::vector<std::string> string_literals(std::string_view source);

} // namespace pest
