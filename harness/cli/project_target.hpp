// A user's project as what mutate, pie and advise analyse, and the options that choose among its mutants.
#pragma once

#include "cli/code_view.hpp"
#include "cli/command.hpp"
#include "mutation/project_suite.hpp"
#include "mutation/selection.hpp"

namespace pest {

std::vector<Option> project_options(); // --build is among the target's
extern const char* const project_description;

// Whether the arguments name a project, and not a module or files with tests of PEST's own kind.
bool names_project(const Arguments& arguments);

// From --since, --only and, where the command has them, --operator, --sample and --accept.
Selection read_selection(const Arguments& arguments, bool of_project);

class ProjectTarget : public ProjectRun {
  public:
    explicit ProjectTarget(const Arguments& arguments); // builds it

    void run_baseline(ProjectWatch watch); // with progress and notes
    CodeView view() const;
};

// How many of the cases that reach a location its changes are forced on.
std::size_t most_forced_cases(const Arguments& arguments);
Option forced_cases_option();

} // namespace pest
