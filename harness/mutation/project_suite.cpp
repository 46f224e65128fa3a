#include "mutation/project_suite.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <numeric>
#include <sys/wait.h>
#include <utility>

namespace pest {
namespace {

constexpr double baseline_seconds = 1500; // as CTest allows
constexpr double observing_factor = 200;
constexpr double least_observing_seconds = 20;
constexpr int repeats_of_quick_test = 4;
constexpr double quick_seconds = 0.1;
constexpr ProjectCell observing{area::Mode::observe};

RunLimits baseline_limits(const ProjectTest& test) {
    // PEST's build is not optimised.
    const double seconds = test.seconds.value_or(0) > 0 ? test.seconds.value_or(0) : baseline_seconds;
    return {.cpu_seconds = 10 * seconds, .idle_seconds = seconds};
}

std::string failure_text(const CaseResult& result) {
    if (result.verdict == Verdict::hang || result.verdict == Verdict::limit)
        return result.verdict == Verdict::hang ? "it does not end" : "it prints over 1 GiB";
    if (result.verdict == Verdict::crash)
        return strsignal(WTERMSIG(result.wait_status));
    return fmt::format("exit status {}", WEXITSTATUS(result.wait_status));
}

[[noreturn]] void fail_as_flaky(const std::string& name, const CaseResult& result,
                                const std::string& output) {
    fail("the test {} is flaky: on the same code it passed, and also failed ({}). Mend it or leave it "
         "out.\n{}",
         json_string(name), failure_text(result), last_lines(output));
}

std::vector<std::string_view> names_to_choose(const TestCase& each) {
    return each.whole ? std::vector<std::string_view>() : std::vector<std::string_view>{each.name};
}

} // namespace

ProjectRun::ProjectRun(Project project, unsigned job_count)
    : jobs(job_count), workspace(std::move(project)), metamutant(build_project_metamutant(workspace, jobs)) {
    for (unsigned job = 0; job < jobs; ++job)
        runners.emplace_back(workspace, metamutant, suite);
}

// Tests that start one program in the same way share its start.
void ProjectRun::find_programs() {
    std::map<fs::path, std::optional<Framework>> programs; // empty unless it is instrumented
    std::map<std::tuple<fs::path, std::vector<std::string>, std::string>, std::size_t> starts;
    for (SuiteTest& test : suite.tests) {
        const TestCommand& command = test.command;
        const fs::path file = command.words[0].find('/') == std::string::npos
                                  ? ""
                                  : workspace.built_file(command.folder / command.words[0]);
        const auto [program, added] = programs.try_emplace(file);
        if (const std::string bytes = added && !file.empty() ? read_file(file) : "";
            bytes.starts_with("\177ELF") && bytes.find("libpest-project.so") != bytes.npos)
            program->second = framework_of(bytes);
        const Framework framework = program->second.value_or(Framework::none);
        test.forks = program->second.has_value() && test.before.empty();
        if (test.forks)
            test.start =
                starts.try_emplace({command.folder, command.variables, command.words[0]}, starts.size() + 1)
                    .first->second;
        // A part of a test need not print what the whole must, or fail as it must.
        if (!test.will_fail && test.pass_patterns.empty() &&
            !chooses_cases(framework, {command.words.begin() + 1, command.words.end()}))
            test.framework = framework;
    }
    suite.starts.resize(starts.size() + 1);
}

void ProjectRun::observe_start(const SuiteTest& test, CaseRunner& runner) {
    const CaseResult result =
        runner.run(test, {}, {.mode = area::Mode::observe, .from_start = true, .stop_at_main = true},
                   baseline_limits(test));
    suite.starts[test.start] = runner.observation();
    suite.starts[test.start].cost = result.cost;
    if (result.wait_status != 0) // nothing is known of it, so no run may skip its start
        for (SuiteTest& other : suite.tests)
            if (other.start == test.start)
                other.forks = false;
}

CaseResult ProjectRun::require_green(std::size_t index, CaseRunner& runner) {
    SuiteTest& test = suite.tests[index];
    const auto run = [&] { return runner.run(test, {}, {}, baseline_limits(test)); };
    CaseResult result = run();
    if (kills(result.verdict)) {
        const CaseResult first = result;
        const std::string output = runner.output();
        if (first.verdict != Verdict::hang && !kills(run().verdict))
            fail_as_flaky(test.name, first, output);
        // It may need a process of its own, or the files that earlier tests leave, without saying so.
        const bool forked = std::exchange(test.forks, false);
        if (forked && first.verdict != Verdict::hang)
            result = run();
        if (kills(result.verdict) && first.verdict != Verdict::hang && index > test.before.size()) {
            test.before.resize(index);
            std::iota(test.before.begin(), test.before.end(), 0);
            result = run();
        }
        if (kills(result.verdict))
            fail("the test {} fails with no mutant ({}), and all must pass first. It was built with Clang, "
                 "and ran in a sandbox with no network.\n{}",
                 json_string(test.name), failure_text(first), last_lines(output));
    }
    const bool quick = result.cost.cpu_seconds + result.cost.idle_seconds < quick_seconds;
    for (int repeat = 0; repeat < (quick ? repeats_of_quick_test : 0) && result.ran_own_code; ++repeat)
        if (const CaseResult again = run(); kills(again.verdict))
            fail_as_flaky(test.name, again, runner.output());
    return result;
}

CaseResult ProjectRun::observe(TestCase& each, CaseRunner& runner) {
    const SuiteTest& test = suite.tests[each.test];
    RunLimits limits = baseline_limits(test);
    limits.cpu_seconds =
        std::max(least_observing_seconds, observing_factor * suite.cases[test.whole].cost.cpu_seconds);
    const CaseResult result = runner.run(test, names_to_choose(each), observing, limits);
    if (kills(result.verdict))
        return result;
    each.seen = runner.observation();
    if (!each.whole) {
        each.cost = result.cost;
        each.cost.cpu_seconds = std::min(result.cost.cpu_seconds, suite.cases[test.whole].cost.cpu_seconds);
    }
    return result;
}

// False if it fails by itself, which makes it no case of its own.
bool ProjectRun::run_case(TestCase& each, CaseRunner& runner) {
    CaseResult failed = observe(each, runner);
    if (!kills(failed.verdict))
        return true;
    const SuiteTest& test = suite.tests[each.test];
    std::string failed_output = runner.output();
    int failures = 0;
    for (int repeat = 0; repeat < repeats_of_quick_test; ++repeat) {
        const CaseResult plain = runner.run(test, names_to_choose(each), {}, baseline_limits(test));
        each.cost = plain.cost;
        if (kills(plain.verdict)) {
            ++failures;
            failed = plain;
            failed_output = runner.output();
        }
    }
    if (failures == repeats_of_quick_test && !each.whole)
        return false;
    if (failures > 0 || (failed.verdict != Verdict::hang && !kills(observe(each, runner).verdict)))
        fail_as_flaky(each.name, failed, failed_output);
    each.observed = false;
    return true;
}

// Returns the names of its cases.
std::vector<std::string> ProjectRun::run_whole(std::size_t index, CaseRunner& runner) {
    const CaseResult plain = require_green(index, runner);
    SuiteTest& test = suite.tests[index];
    TestCase& whole = suite.cases[test.whole];
    whole.cost = plain.cost;
    if (plain.skipped || !plain.ran_own_code)
        return {};
    test.cases = {test.whole};
    run_case(whole, runner);
    if (test.framework == Framework::none || test.framework == Framework::unity)
        return test.framework == Framework::unity && whole.observed ? runner.unity_cases()
                                                                    : std::vector<std::string>();
    const CaseResult listed =
        runner.run(test, {}, {}, baseline_limits(test), listing_arguments(test.framework));
    // A main that ignores its arguments has run everything again.
    return listed.cost.steps == plain.cost.steps ? std::vector<std::string>()
                                                 : pest::listed_cases(test.framework, runner.output());
}

void ProjectRun::run_baseline(ProjectWatch watch, const Progress& progress) {
    watch_ = std::move(watch);
    for (CaseRunner& runner : runners)
        runner.watch(watch_);
    TestList list = list_tests(workspace);
    for (ProjectTest& test : list.tests) {
        suite.cases.push_back({test.name, suite.tests.size(), true});
        suite.tests.push_back({std::move(test)});
        suite.tests.back().whole = suite.cases.size() - 1;
    }
    if (!list.unbuilt.empty())
        suite.notes.push_back(fmt::format("{} left out, such as {}: the build does not make the program",
                                          counted(list.unbuilt.size(), "test is", "tests are"),
                                          list.unbuilt.front()));
    find_programs();
    for (std::size_t start = 1; start < suite.starts.size(); ++start)
        observe_start(*std::ranges::find(suite.tests, start, &SuiteTest::start), runners[0]);

    std::atomic<std::size_t> done = 0;
    std::vector<std::vector<std::string>> names(suite.tests.size());
    parallel_for(suite.tests.size(), jobs, [&](std::size_t test, unsigned job) {
        names[test] = run_whole(test, runners[job]);
        if (progress)
            progress(++done, suite.tests.size());
    });
    const std::size_t first_case = suite.cases.size();
    for (std::size_t test = 0; test < names.size(); ++test) {
        if (!names[test].empty())
            suite.tests[test].cases.clear();
        for (std::string& name : names[test]) {
            suite.tests[test].cases.push_back(suite.cases.size());
            suite.cases.push_back({std::move(name), test});
        }
    }
    std::vector<std::atomic<bool>> indivisible(suite.tests.size());
    parallel_for(suite.cases.size() - first_case, jobs, [&](std::size_t item, unsigned job) {
        TestCase& each = suite.cases[first_case + item];
        if (!indivisible[each.test] && !run_case(each, runners[job]))
            indivisible[each.test] = true;
        if (progress)
            progress(++done, suite.cases.size());
    });
    for (std::size_t test = 0; test < suite.tests.size(); ++test)
        if (indivisible[test]) {
            suite.tests[test].cases = {suite.tests[test].whole};
            suite.notes.push_back(fmt::format("{} is run as a whole, since one of its cases fails by itself",
                                              suite.tests[test].name));
        }
    for (const std::size_t index : listed_cases()) {
        ++name_counts_[suite.cases[index].name];
        if (!suite.cases[index].observed)
            suite.notes.push_back(
                fmt::format("{} fails while all locations are watched, so every mutant is run on it",
                            suite.cases[index].name));
    }
    if (name_counts_.empty())
        fail("no test runs a program that the build made; the test command must run what the build command "
             "compiles");
}

std::vector<std::size_t> ProjectRun::listed_cases() const {
    std::vector<std::size_t> all;
    for (const SuiteTest& test : suite.tests)
        all.insert(all.end(), test.cases.begin(), test.cases.end());
    return all;
}

std::string ProjectRun::case_name(std::size_t index) const {
    const TestCase& each = suite.cases[index];
    const auto count = name_counts_.find(each.name);
    const bool shared = !each.whole && count != name_counts_.end() && count->second > 1;
    return shared ? suite.tests[each.test].name + ": " + each.name : each.name;
}

} // namespace pest
