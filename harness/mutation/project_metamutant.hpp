// A project's one build that holds all its mutants: the units of all its compiles, joined.
#pragma once

#include "mutation/metamutant.hpp"
#include "project/workspace.hpp"

namespace pest {

// It has no subject and no hooks, and of its tables only `islands`. Its program is its sources that are
// compiled once each and by themselves.
struct ProjectMetamutant : Metamutant {
    std::vector<bool> notes_visits;    // by function
    std::vector<std::string> refusals; // for each source that Clang could not compile, a sentence
};

// Builds the project, and writes the tables for its test programs into the workspace.
ProjectMetamutant build_project_metamutant(Workspace& workspace, unsigned jobs);

} // namespace pest
