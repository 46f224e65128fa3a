#include "mutation/case_runner.hpp"

#include "base/bits.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <cstring>
#include <sys/wait.h>

namespace pest {
namespace {

constexpr std::size_t most_sandboxes = 32;

constexpr std::uint64_t cost_factor = 20;
constexpr std::uint64_t least_case_steps = 500'000;
// Every hang costs its whole budget, so that of a long case grows more slowly.
constexpr std::uint64_t long_case_factor = 4;
constexpr std::uint64_t long_case_steps = 50'000'000;
// A thread that waits by spinning takes more steps the busier the machine is.
constexpr std::uint64_t least_concurrent_steps = 2'000'000'000;
constexpr double least_cpu_seconds = 0.5;
constexpr double slowest_step_seconds = 20e-9;
constexpr double least_idle_seconds = 2;
constexpr std::uint64_t least_memory_bytes = std::uint64_t{2} << 30U;

RunLimits limits_for(const RunCost& cost, std::optional<double> least_seconds) {
    const std::uint64_t steps =
        std::max(least_case_steps,
                 std::min(cost_factor * cost.steps, long_case_factor * cost.steps + long_case_steps));
    const double stepping = slowest_step_seconds * static_cast<double>(steps);
    return {cost.concurrent ? std::max(steps, least_concurrent_steps) : steps,
            std::max(least_seconds.value_or(cost.concurrent ? least_idle_seconds : least_cpu_seconds),
                     cost_factor * cost.cpu_seconds) +
                stepping,
            least_seconds.value_or(least_idle_seconds) + 4 * cost.idle_seconds,
            std::max(least_memory_bytes, 4 * cost.memory_bytes)};
}

CaseResult judged(const ProjectTest& test, const sandbox::Reply& reply, TestSandbox& sandbox) {
    CaseResult result{.wait_status = reply.wait_status};
    if (sandbox.area().out_of_steps) {
        result.verdict = Verdict::hang;
    } else if (reply.ending != sandbox::Ending::ended) {
        result.by_clock = reply.ending != sandbox::Ending::too_large;
        result.verdict = result.by_clock ? Verdict::hang : Verdict::limit;
    } else if (!WIFEXITED(reply.wait_status)) {
        result.verdict = Verdict::crash;
    } else {
        const TestResult said =
            result_of(test, WEXITSTATUS(reply.wait_status), [&] { return sandbox.output(); });
        result.verdict = said == TestResult::failed ? Verdict::wrong : Verdict::pass;
        result.skipped = said == TestResult::skipped;
    }
    return result;
}

} // namespace

std::uint32_t Observation::executions_of(std::size_t location) const {
    const auto found =
        std::ranges::lower_bound(executions, std::pair<std::uint32_t, std::uint32_t>(location, 0));
    return found != executions.end() && found->first == location ? found->second : 0;
}

TestSandbox& CaseRunner::sandbox_for(const SuiteTest& test) {
    const auto found = std::ranges::find(sandboxes_, test.start, [](const auto& each) { return each.first; });
    if (found != sandboxes_.end())
        sandboxes_.splice(sandboxes_.begin(), sandboxes_, found);
    else
        sandboxes_.emplace_front(std::piecewise_construct, std::tuple(test.start), std::tie(workspace_));
    if (sandboxes_.size() > most_sandboxes)
        sandboxes_.pop_back();
    return sandboxes_.front().second;
}

void CaseRunner::prepare(project_area::Area& area, const ProjectCell& cell) const {
    area.mode = cell.mode;
    area.subject = cell.subject;
    area.force = cell.force;
    area.stop_at_main = cell.stop_at_main;
    area.out_of_steps = area.concurrent = false;
    area.programs = area.forced_executions = area.unity_names_size = 0;
    std::ranges::fill(area.visits, 0);
    if (cell.mode != area::Mode::observe)
        return;
    const std::size_t mutants = metamutant_.mutants.size();
    area.count_infections = watch_->count_infections;
    std::ranges::copy(watch_->locations, area.watched_locations);
    std::fill_n(area.watched, mutants / 64 + 1, 0);
    for (std::size_t mutant = 0; mutant < mutants; ++mutant)
        area.watched[mutant / 64] |= std::uint64_t{watch_->mutants[mutant]} << mutant % 64;
    std::fill_n(area.infected, mutants / 64 + 1, 0);
    std::fill_n(area.infections, area.count_infections ? mutants : 0, 0);
    std::fill_n(area.executions, metamutant_.locations.size(), 0);
    std::fill_n(area.unfinished, metamutant_.islands.size(), 0);
}

CaseResult CaseRunner::run(const SuiteTest& test, const std::vector<std::string_view>& cases,
                           const ProjectCell& cell, const RunLimits& limits,
                           const std::vector<std::string>& more) {
    TestSandbox& sandbox = sandbox_for(test);
    project_area::Area& area = sandbox.area();
    prepare(area, cell);
    area.steps_left = static_cast<std::int64_t>(limits.steps);
    area.unity_cases[0] = '\0';

    CaseResult result;
    RunCost cost;
    const auto run_step = [&](const ProjectTest& step, const TestCommand& command, bool last) {
        const sandbox::Reply reply =
            sandbox.run(command, {limits.cpu_seconds, limits.idle_seconds, limits.memory_bytes, 0,
                                  last && test.forks && test.before.empty() && !cell.from_start, !last});
        cost.cpu_seconds += reply.cpu_seconds;
        cost.idle_seconds += reply.idle_seconds;
        cost.memory_bytes = std::max(cost.memory_bytes, reply.memory_bytes);
        result = judged(step, reply, sandbox);
        return result.verdict == Verdict::pass;
    };
    const auto prepared = [&](std::size_t other) {
        return run_step(suite_.tests[other], suite_.tests[other].command, false);
    };
    if (std::ranges::all_of(test.before, prepared)) {
        TestCommand command = test.command;
        std::ranges::copy(cases.empty() ? more : choosing_arguments(test.framework, cases),
                          std::back_inserter(command.words));
        if (test.framework == Framework::unity && !cases.empty())
            std::snprintf(area.unity_cases, sizeof area.unity_cases, "\n%s\n",
                          join({cases.begin(), cases.end()}, "\n").c_str());
        run_step(test, command, true);
    } else {
        sandbox.clear_files();
    }
    result.ran_own_code = area.programs > 0;
    result.cost = cost;
    result.cost.steps = limits.steps - area.steps_left;
    result.cost.concurrent = area.concurrent;
    return result;
}

CaseResult CaseRunner::run(std::span<const std::size_t> cases, const ProjectCell& cell) {
    const SuiteTest& test = suite_.tests[suite_.cases[cases.front()].test];
    RunCost cost;
    std::vector<std::string_view> names;
    for (const std::size_t index : cases) {
        const TestCase& each = suite_.cases[index];
        if (!each.whole)
            names.push_back(each.name);
        cost.steps += each.cost.steps;
        cost.cpu_seconds += each.cost.cpu_seconds;
        cost.idle_seconds += each.cost.idle_seconds;
        cost.memory_bytes = std::max(cost.memory_bytes, each.cost.memory_bytes);
        cost.concurrent = cost.concurrent || each.cost.concurrent;
    }
    // Each case's count has its framework's own start-up in it.
    cost.steps = std::min(
        cost.steps, std::max(suite_.cases[test.whole].cost.steps, suite_.cases[cases.front()].cost.steps));
    const RunCost& start = suite_.starts[test.start].cost;
    if (cell.from_start) {
        cost.steps += start.steps;
        cost.cpu_seconds += start.cpu_seconds;
        cost.idle_seconds += start.idle_seconds;
    }
    return run(test, names, cell, limits_for(cost, least_seconds));
}

Observation CaseRunner::observation() {
    project_area::Area& area = sandboxes_.front().second.area();
    // A process that died in a leaf could not work out what its mutants would have done.
    for (std::size_t number = 0; number < metamutant_.islands.size(); ++number)
        for (std::uint32_t own = 0; area.unfinished[number] != 0 && own < metamutant_.islands[number].mutants;
             ++own) {
            const std::size_t mutant = metamutant_.islands[number].first_mutant + own;
            area.infected[mutant / 64] |= std::uint64_t{1} << mutant % 64;
        }
    Observation seen{.visits = visits()};
    for_each_bit({area.infected, metamutant_.mutants.size() / 64 + 1}, [&](std::size_t mutant) {
        if (mutant >= metamutant_.mutants.size() || !watch_->mutants[mutant])
            return;
        seen.infected.push_back(mutant);
        if (watch_->count_infections)
            seen.infections.push_back(area.infections[mutant]);
    });
    for (std::size_t location = 0; location < metamutant_.locations.size(); ++location)
        if (area.executions[location] != 0)
            seen.executions.emplace_back(location, area.executions[location]);
    return seen;
}

Visits CaseRunner::visits() {
    const project_area::Area& area = sandboxes_.front().second.area();
    Visits visits;
    for (std::size_t slot = 0; slot < visits.size(); ++slot)
        if (area.visits[slot] != 0)
            visits.set(slot);
    return visits;
}

std::vector<std::string> CaseRunner::unity_cases() {
    const project_area::Area& area = sandboxes_.front().second.area();
    std::vector<std::string> names;
    for (const std::string_view name : split_lines(
             {area.unity_names, std::min<std::size_t>(area.unity_names_size, sizeof area.unity_names)}))
        if (std::ranges::count(names, name) == 0)
            names.emplace_back(name);
    return names;
}

} // namespace pest
