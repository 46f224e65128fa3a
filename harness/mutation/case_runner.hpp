// Runs the cases of a project's tests on its metamutant.
#pragma once

#include "mutation/project_metamutant.hpp"
#include "project/frameworks.hpp"
#include "project/test_sandbox.hpp"
#include "runtime/verdict.hpp"

#include <bitset>
#include <list>
#include <span>

namespace pest {

using Visits = std::bitset<project_area::visit_slots>; // the functions that ran

// What one run took, from which a mutant's limits follow.
struct RunCost {
    std::uint64_t steps = 0;
    double cpu_seconds = 0;
    double idle_seconds = 0;
    std::uint64_t memory_bytes = 0;
    bool concurrent = false;
};

// What the unmutated code did.
struct Observation {
    std::vector<std::uint32_t> infected;                             // mutants, in order
    std::vector<std::uint32_t> infections;                           // for each of those, if they are counted
    std::vector<std::pair<std::uint32_t, std::uint32_t>> executions; // a location and its count, in order
    Visits visits;
    RunCost cost; // only of initialisers

    std::uint32_t executions_of(std::size_t location) const;
};

// One case of a test, or the whole test.
struct TestCase {
    std::string name;
    std::size_t test = 0;
    bool whole = false;
    RunCost cost;
    Observation seen;     // after its program's initialisers, if that is forked
    bool observed = true; // if not, it cannot pass with all probes on, and may kill any mutant
};

struct SuiteTest : ProjectTest {
    bool forks = false; // its command is an instrumented program
    Framework framework = Framework::none;
    std::size_t start = 0; // in ProjectSuite::starts
    std::size_t whole = 0; // in ProjectSuite::cases
    std::vector<std::size_t>
        cases; // likewise; `whole` alone if it is not divided, and none if it runs no own code
};

struct ProjectSuite {
    std::vector<SuiteTest> tests;
    std::vector<TestCase> cases;
    std::vector<Observation> starts; // of programs' initialisers; the first is empty
    std::vector<std::string> notes;
};

struct ProjectCell {
    area::Mode mode = area::Mode::inactive;
    std::uint32_t subject = 0; // the mutant, or the location
    area::Force force{};
    bool from_start = false; // initialisers must see it, so the program is not forked
    bool stop_at_main = false;
};

struct RunLimits {
    std::uint64_t steps = INT64_MAX;
    double cpu_seconds = 0;
    double idle_seconds = 0;
    std::uint64_t memory_bytes = UINT64_MAX;
};

struct CaseResult {
    Verdict verdict = Verdict::pass;
    bool skipped = false;  // the test said so
    bool by_clock = false; // a hang that the count of steps did not show
    bool ran_own_code = false;
    int wait_status = 0;
    RunCost cost;
};

// What observing runs look at.
struct ProjectWatch {
    std::vector<bool> mutants;
    std::vector<bool> locations;
    bool count_infections = false;
};

// For one thread. All that it is given must outlive it.
class CaseRunner {
  public:
    CaseRunner(const Workspace& workspace, const ProjectMetamutant& metamutant, const ProjectSuite& suite)
        : workspace_(workspace), metamutant_(metamutant), suite_(suite) {}

    // With no `cases`, the whole test, with `more` after its own arguments.
    CaseResult run(const SuiteTest& test, const std::vector<std::string_view>& cases, const ProjectCell& cell,
                   const RunLimits& limits, const std::vector<std::string>& more = {});
    // These cases of one test together, within the limits that their costs give.
    CaseResult run(std::span<const std::size_t> cases, const ProjectCell& cell);

    void watch(const ProjectWatch& watch) { watch_ = &watch; }
    const ProjectMetamutant& metamutant() const { return metamutant_; }

    // Of the last run.
    std::string output() const { return sandboxes_.front().second.output(); }
    Observation observation();
    Visits visits();
    std::vector<std::string> unity_cases();

    std::optional<double> least_seconds; // that the clock allows a mutant

  private:
    TestSandbox& sandbox_for(const SuiteTest& test);
    void prepare(project_area::Area& area, const ProjectCell& cell) const;

    const Workspace& workspace_;
    const ProjectMetamutant& metamutant_;
    const ProjectSuite& suite_;
    const ProjectWatch* watch_ = nullptr;
    std::list<std::pair<std::size_t, TestSandbox>> sandboxes_; // by SuiteTest::start, the last used first
};

using CaseRunners = std::vector<CaseRunner>; // one for each job

} // namespace pest
