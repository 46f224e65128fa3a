#include "pie/project_pie.hpp"

#include "base/hash.hpp"

#include <algorithm>
#include <atomic>

namespace pest {
namespace {

struct ReachingCase {
    std::uint64_t draw;
    std::size_t index;
    std::uint32_t at_start;   // executions in its program's initialisers
    std::uint32_t executions; // with those
    auto operator<=>(const ReachingCase&) const = default;
};

std::optional<std::uint32_t> infections_in(const Observation& seen, std::size_t mutant) {
    const auto found = std::ranges::lower_bound(seen.infected, mutant);
    return found != seen.infected.end() && *found == mutant
               ? std::optional(seen.infections[found - seen.infected.begin()])
               : std::nullopt;
}

const Observation& start_of(const ProjectSuite& suite, std::size_t index) {
    static const Observation none;
    const SuiteTest& test = suite.tests[suite.cases[index].test];
    return test.forks ? suite.starts[test.start] : none;
}

void count_infections(const ProjectRun& run, const std::vector<ReachingCase>& reaching,
                      LocationFigures& figures) {
    const Location& location = run.metamutant.locations[figures.location];
    for (std::size_t mutant = location.first_mutant; mutant < location.first_mutant + location.mutant_count;
         ++mutant) {
        MutantInfection infection{
            mutant, {0, reaching.size()}, {0, figures.executions}, run.metamutant.mutants[mutant].proof};
        for (const ReachingCase& each : reaching) {
            const auto early = infections_in(start_of(run.suite, each.index), mutant);
            const auto later = infections_in(run.suite.cases[each.index].seen, mutant);
            infection.tests.hits += early || later ? 1 : 0;
            infection.executions.hits += std::min(each.executions, early.value_or(0) + later.value_or(0));
        }
        figures.mutants.push_back(std::move(infection));
    }
}

void force_changes(const ProjectRun& run, CaseRunner& runner, std::span<const ReachingCase> sample,
                   LocationFigures& figures) {
    for (const std::string& name : change_names(run.metamutant.locations[figures.location].forcing)) {
        const auto change = static_cast<std::uint32_t>(figures.changes.size());
        ChangePropagation& counts = figures.changes.emplace_back(ChangePropagation{name, {0, sample.size()}});
        for (const ReachingCase& each : sample) {
            const auto execution =
                static_cast<std::uint32_t>(Hash().add(each.draw).number() % each.executions);
            const bool from_start = execution < each.at_start;
            const ProjectCell cell{area::Mode::force,
                                   static_cast<std::uint32_t>(figures.location),
                                   {from_start ? execution : execution - each.at_start, change,
                                    static_cast<std::uint32_t>(each.draw)},
                                   from_start};
            if (kills(runner.run({&each.index, 1}, cell).verdict))
                ++counts.tests.hits;
            else if (!figures.masked)
                figures.masked = {each.index + 1, run.case_name(each.index), name, execution + 1,
                                  each.executions};
        }
    }
}

} // namespace

ProjectWatch watch_of_locations(const Metamutant& metamutant, const std::vector<bool>& locations) {
    ProjectWatch watch{{}, locations, true};
    for (const Mutant& mutant : metamutant.mutants)
        watch.mutants.push_back(locations[mutant.location]);
    return watch;
}

PieResult pie_of_project(ProjectRun& run, const std::vector<bool>& locations, std::size_t most_cases,
                         std::uint64_t seed, const Progress& progress) {
    std::vector<std::size_t> cases = run.listed_cases();
    PieResult result{cases.size()};
    result.unstable =
        std::erase_if(cases, [&](std::size_t index) { return !run.suite.cases[index].observed; });
    for (std::size_t location = 0; location < locations.size(); ++location)
        if (locations[location] && run.metamutant.locations[location].skipped.empty())
            result.locations.push_back({location});
    std::atomic<std::size_t> done = 0;
    parallel_for(result.locations.size(), run.jobs, [&](std::size_t item, unsigned job) {
        LocationFigures& figures = result.locations[item];
        // Seeded by what the location is, not by where, so that an edit elsewhere leaves its draws alone.
        const Hash place = Hash().add(seed).add(run.metamutant.locations[figures.location].text);
        std::vector<ReachingCase> reaching;
        for (const std::size_t index : cases) {
            const std::uint32_t at_start = start_of(run.suite, index).executions_of(figures.location);
            const std::uint32_t executions =
                at_start + run.suite.cases[index].seen.executions_of(figures.location);
            if (executions > 0)
                reaching.push_back(
                    {Hash(place).add(run.suite.cases[index].name).number(), index, at_start, executions});
            figures.executions += executions;
        }
        figures.reached = {reaching.size(), cases.size()};
        count_infections(run, reaching, figures);
        std::ranges::sort(reaching);
        force_changes(run, run.runners[job], std::span(reaching).first(std::min(most_cases, reaching.size())),
                      figures);
        estimate_from_counts(figures);
        if (progress)
            progress(++done, result.locations.size());
    });
    return result;
}

} // namespace pest
