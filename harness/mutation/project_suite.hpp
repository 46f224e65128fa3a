// The baseline of a project's tests: that they pass, what their cases are, and what each case infects.
#pragma once

#include "base/parallel.hpp"
#include "mutation/case_runner.hpp"

namespace pest {

// A project made ready for analysis.
class ProjectRun {
  public:
    ProjectRun(Project project, unsigned job_count); // builds it

    // Fills in `suite`. Throws an Error, with the test's output, if a test fails or is flaky.
    void run_baseline(ProjectWatch watch, const Progress& progress = {});

    // The cases that people know: a divided test's own, and every other test that runs some own code.
    std::vector<std::size_t> listed_cases() const;
    std::string case_name(std::size_t index) const; // with its test's, if two tests have such a case

    const unsigned jobs;
    Workspace workspace;
    ProjectMetamutant metamutant;
    ProjectSuite suite;
    CaseRunners runners;

  private:
    void find_programs();
    void observe_start(const SuiteTest& test, CaseRunner& runner);
    CaseResult require_green(std::size_t index, CaseRunner& runner);
    std::vector<std::string> run_whole(std::size_t index, CaseRunner& runner);
    bool run_case(TestCase& each, CaseRunner& runner);
    CaseResult observe(TestCase& each, CaseRunner& runner);

    ProjectWatch watch_;
    std::map<std::string, std::size_t> name_counts_;
};

} // namespace pest
