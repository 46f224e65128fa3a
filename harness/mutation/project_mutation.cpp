// A mutant runs on the cases that it infects, the likeliest killers first. Most die on one of the first two,
// each run by itself. The other cases of a test then share a run, which is halved only if it fails.
#include "mutation/project_mutation.hpp"

#include "base/hash.hpp"
#include "mutation/history.hpp"
#include "statistics/subsumption.hpp"

#include <algorithm>
#include <atomic>
#include <set>

namespace pest {
namespace {

constexpr std::size_t cases_tried_alone = 2;
constexpr std::size_t most_cases_together = 128;
constexpr std::size_t most_name_bytes_together = 48U << 10U;
constexpr std::size_t most_mutants_in_chunk = 64;
// A test that is this short is run whole on each survivor, so that one case can see what another left behind.
constexpr std::uint64_t short_test_steps = 2'000'000;

using Cases = std::vector<std::size_t>;

bool infects(const Observation& seen, std::size_t mutant) {
    return std::ranges::binary_search(seen.infected, mutant);
}

// What a case is known by from one run to the next.
std::vector<std::string> keys_of_cases(const ProjectSuite& suite) {
    std::vector<std::string> keys;
    keys.reserve(suite.cases.size());
    for (const TestCase& each : suite.cases) {
        const SuiteTest& test = suite.tests[each.test];
        Hash key =
            Hash().add(each.name).add(test.name).add(test.command.folder.native()).add(each.whole ? 1 : 0);
        for (const auto* words : {&test.command.words, &test.command.variables})
            for (const std::string& word : *words)
                key.add(word);
        keys.push_back(key.hex().substr(0, 16));
    }
    return keys;
}

struct Candidates {
    Cases cases;                      // in the suite's order
    std::set<std::size_t> from_start; // the tests whose initialisers it infects
    std::size_t infected = 0;         // of the cases
    bool reached = false;
};

Candidates candidates_for(const ProjectRun& run, std::size_t mutant, bool prune) {
    const ProjectSuite& suite = run.suite;
    const std::size_t location = run.metamutant.mutants[mutant].location;
    const auto unwatched = [&](const Observation& seen) {
        return seen.executions_of(location) > project_area::most_watched_executions;
    };
    Candidates found;
    for (std::size_t index = 0; index < suite.tests.size(); ++index) {
        const SuiteTest& test = suite.tests[index];
        const Observation& start = suite.starts[test.start];
        const bool at_start = infects(start, mutant);
        if (at_start || unwatched(start) || !prune)
            found.from_start.insert(index);
        const std::size_t before = found.cases.size();
        const auto consider = [&](std::size_t number) {
            const TestCase& each = suite.cases[number];
            const bool infected = at_start || infects(each.seen, mutant);
            found.infected += infected ? 1 : 0;
            found.reached = found.reached || infected || !each.observed ||
                            each.seen.executions_of(location) + start.executions_of(location) > 0;
            if (infected || unwatched(start) || unwatched(each.seen) || !each.observed || !prune)
                found.cases.push_back(number);
        };
        std::ranges::for_each(test.cases, consider);
        // Some code runs only when cases follow one another.
        if (found.cases.size() == before && !test.cases.empty() && test.cases.front() != test.whole &&
            suite.cases[test.whole].observed)
            consider(test.whole);
    }
    return found;
}

// Runs one mutant.
class MutantTrial {
  public:
    MutantTrial(const ProjectSuite& suite, CaseRunner& runner, std::size_t mutant,
                const Candidates& candidates)
        : suite_(suite), runner_(runner), mutant_(mutant), candidates_(candidates) {}

    void run_each(const Cases& cases);
    void run_to_first_kill(const Cases& likeliest_first);

    std::vector<std::pair<std::size_t, Verdict>> kills_found;
    Visits visits;
    bool by_clock = false;
    bool spoilt = false; // its location's probes alone make a case fail
    std::size_t runs = 0;

  private:
    CaseResult run(std::span<const std::size_t> cases, area::Mode mode = area::Mode::mutant);
    bool killed_by(std::span<const std::size_t> cases);
    bool killed_by_test(const SuiteTest& test, const Cases& cases);
    void note_kill(std::size_t killer, const CaseResult& result);

    const ProjectSuite& suite_;
    CaseRunner& runner_;
    std::size_t mutant_;
    const Candidates& candidates_;
};

CaseResult MutantTrial::run(std::span<const std::size_t> cases, area::Mode mode) {
    const std::size_t test = suite_.cases[cases.front()].test;
    const std::size_t subject =
        mode == area::Mode::mutant ? mutant_ : runner_.metamutant().mutants[mutant_].location;
    const CaseResult result = runner_.run(
        cases, {mode, static_cast<std::uint32_t>(subject), {}, candidates_.from_start.contains(test)});
    visits |= runner_.visits() | suite_.starts[suite_.tests[test].start].visits;
    ++runs;
    return result;
}

void MutantTrial::note_kill(std::size_t killer, const CaseResult& result) {
    if (!suite_.cases[killer].observed && kills(run({&killer, 1}, area::Mode::probe_only).verdict))
        spoilt = true;
    by_clock = by_clock || (kills_found.empty() && result.by_clock);
    kills_found.emplace_back(killer, result.verdict);
}

bool MutantTrial::killed_by(std::span<const std::size_t> cases) {
    const CaseResult result = run(cases);
    if (!kills(result.verdict))
        return false;
    if (cases.size() == 1) {
        note_kill(cases.front(), result);
        return true;
    }
    if (killed_by(cases.first(cases.size() / 2)) || killed_by(cases.subspan(cases.size() / 2)))
        return true;
    // They fail only together. The test as its runner runs it has the last word.
    return killed_by({&suite_.tests[suite_.cases[cases.front()].test].whole, 1});
}

bool MutantTrial::killed_by_test(const SuiteTest& test, const Cases& cases) {
    std::optional<CaseResult> whole;
    if (suite_.cases[test.whole].cost.steps <= short_test_steps && test.cases.size() > 1) {
        whole = run({&test.whole, 1});
        if (!kills(whole->verdict))
            return false;
    }
    for (std::size_t first = 0, end = 0; first < cases.size(); first = end) {
        for (std::size_t bytes = 0;
             end < cases.size() && end - first < most_cases_together && bytes < most_name_bytes_together;
             ++end)
            bytes += suite_.cases[cases[end]].name.size();
        if (killed_by(std::span(cases).subspan(first, end - first)))
            return true;
    }
    if (whole)
        note_kill(test.whole, *whole);
    return whole.has_value();
}

void MutantTrial::run_to_first_kill(const Cases& likeliest_first) {
    Cases tests;
    std::map<std::size_t, Cases> others; // by test
    for (std::size_t rank = 0; rank < likeliest_first.size(); ++rank) {
        const TestCase& each = suite_.cases[likeliest_first[rank]];
        if (!each.whole && others.try_emplace(each.test).second)
            tests.push_back(each.test);
        if (rank >= cases_tried_alone && !each.whole)
            others[each.test].push_back(likeliest_first[rank]);
        else if (killed_by({&likeliest_first[rank], 1}))
            return;
    }
    for (const std::size_t test : tests)
        if (killed_by_test(suite_.tests[test], others[test]))
            return;
}

void MutantTrial::run_each(const Cases& cases) {
    std::set<std::size_t> divided;
    for (const std::size_t& each : cases) {
        killed_by({&each, 1});
        if (!suite_.cases[each].whole)
            divided.insert(suite_.cases[each].test);
    }
    for (const std::size_t test : divided)
        if (kills_found.empty())
            killed_by_test(suite_.tests[test], {});
}

class ProjectAnalysis {
  public:
    ProjectAnalysis(ProjectRun& run, const MutationOptions& options, bool reuse);
    ProjectMutationResult finish(const Progress& progress);

  private:
    using LatestKills = std::map<std::size_t, std::size_t>; // by case: the latest mutant that it killed

    std::uint64_t hash_of(const Cases& cases) const;
    bool still_holds(const PastVerdict& past, const Candidates& candidates) const;
    Cases by_likelihood(Cases cases, const PastVerdict* past, const LatestKills& latest) const;
    void judge(std::size_t mutant, CaseRunner& runner, LatestKills& latest);
    void record(std::size_t mutant, const PastVerdict& verdict, const Candidates& candidates);
    void mark_subsuming();
    void prove_survivors();

    ProjectRun& run_;
    const MutationOptions& options_;
    bool reuse_;
    History history_{run_.workspace, run_.metamutant};
    std::vector<std::string> keys_ = keys_of_cases(run_.suite);
    std::unordered_map<std::string, std::size_t> cases_by_key_;
    ProjectMutationResult result_;
    std::vector<std::vector<std::uint32_t>> killers_; // by mutant, with `full`
    std::mutex mutex_;
};

ProjectAnalysis::ProjectAnalysis(ProjectRun& run, const MutationOptions& options, bool reuse)
    : run_(run), options_(options), reuse_(reuse),
      killers_(options.full ? run.metamutant.mutants.size() : 0) {
    result_.outcomes.resize(run.metamutant.mutants.size());
    result_.tests = run.listed_cases().size();
    for (std::size_t index = 0; index < keys_.size(); ++index) {
        result_.test_names.push_back(run.case_name(index));
        if (!run.suite.tests[run.suite.cases[index].test].cases.empty())
            cases_by_key_[keys_[index]] = index;
    }
}

// A case's steps stand for the data that it reads.
std::uint64_t ProjectAnalysis::hash_of(const Cases& cases) const {
    Hash hash;
    for (const std::size_t index : cases) {
        const RunCost& cost = run_.suite.cases[index].cost;
        hash.add(keys_[index]).add(cost.concurrent ? 0 : cost.steps);
    }
    return hash.number();
}

bool ProjectAnalysis::still_holds(const PastVerdict& past, const Candidates& candidates) const {
    if (!reuse_ || !past.holds || (past.by_clock && run_.runners[0].least_seconds) ||
        !std::ranges::all_of(past.killers,
                             [&](const std::string& key) { return cases_by_key_.contains(key); }))
        return false;
    if (!options_.full && !past.killers.empty())
        return true;
    return past.candidates == hash_of(candidates.cases) && (past.complete || !options_.full);
}

// Its own last killer, then the killers of the mutants just before it, then the quickest.
Cases ProjectAnalysis::by_likelihood(Cases cases, const PastVerdict* past, const LatestKills& latest) const {
    std::ranges::sort(cases, {}, [&](std::size_t index) {
        const bool killed_it =
            past != nullptr && !past->killers.empty() && past->killers.front() == keys_[index];
        const auto neighbour = latest.find(index);
        return std::tuple(!killed_it, neighbour == latest.end() ? SIZE_MAX : ~(neighbour->second + 1),
                          run_.suite.cases[index].cost.steps, index);
    });
    return cases;
}

void ProjectAnalysis::record(std::size_t mutant, const PastVerdict& verdict, const Candidates& candidates) {
    MutantOutcome& outcome = result_.outcomes[mutant];
    outcome.weakly_killed = candidates.infected > 0 || !verdict.killers.empty();
    outcome.status = !verdict.killers.empty() ? MutantStatus::killed
                     : candidates.reached     ? MutantStatus::survived
                                              : MutantStatus::unreached;
    if (!verdict.killers.empty()) {
        outcome.first_kill = cases_by_key_.at(verdict.killers.front()) + 1;
        outcome.verdict = verdict.verdicts.front();
    }
    const std::lock_guard lock(mutex_);
    result_.by_clock += verdict.by_clock ? 1 : 0;
    if (!options_.full)
        return;
    outcome.tests_failed = verdict.killers.size();
    outcome.tests_infected = candidates.infected;
    for (std::size_t kill = 0; kill < verdict.killers.size(); ++kill) {
        killers_[mutant].push_back(cases_by_key_.at(verdict.killers[kill]));
        if (options_.on_kill)
            options_.on_kill(mutant, killers_[mutant].back() + 1, verdict.verdicts[kill]);
    }
}

void ProjectAnalysis::judge(std::size_t mutant, CaseRunner& runner, LatestKills& latest) {
    const std::string& id = run_.metamutant.mutants[mutant].id;
    const Candidates candidates = candidates_for(run_, mutant, options_.prune);
    const PastVerdict* const past = reuse_ ? history_.find(id) : nullptr;
    if (candidates.cases.empty()) {
        record(mutant, {}, candidates);
    } else if (past != nullptr && still_holds(*past, candidates)) {
        record(mutant, *past, candidates);
        const std::lock_guard lock(mutex_);
        ++result_.reused;
    } else {
        MutantTrial trial(run_.suite, runner, mutant, candidates);
        if (options_.full)
            trial.run_each(candidates.cases);
        else
            trial.run_to_first_kill(by_likelihood(candidates.cases, past, latest));
        if (trial.spoilt) {
            result_.outcomes[mutant].status = MutantStatus::uncompilable;
            return;
        }
        PastVerdict verdict{{},   {},          hash_of(candidates.cases), options_.full, trial.by_clock,
                            true, trial.visits};
        for (const auto& [killer, how] : trial.kills_found) {
            verdict.killers.push_back(keys_[killer]);
            verdict.verdicts.push_back(how);
        }
        record(mutant, verdict, candidates);
        history_.add(id, std::move(verdict));
        const std::lock_guard lock(mutex_);
        result_.cells_run += trial.runs;
    }
    if (const auto killer = result_.outcomes[mutant].first_kill)
        latest[*killer - 1] = mutant;
}

void ProjectAnalysis::mark_subsuming() {
    const std::size_t words = keys_.size() / 64 + 1;
    std::vector<std::uint64_t> bits(killers_.size() * words);
    for (std::size_t mutant = 0; mutant < killers_.size(); ++mutant)
        for (const std::uint32_t killer : killers_[mutant])
            bits[mutant * words + killer / 64] |= std::uint64_t{1} << killer % 64;
    Subsumption subsumption(killers_.size());
    subsumption.add(bits, words, run_.jobs);
    for (std::size_t mutant = 0; mutant < killers_.size(); ++mutant)
        result_.outcomes[mutant].subsuming = subsumption.killed(mutant) && !subsumption.subsumed(mutant);
}

// Only a source that is compiled once, and by itself, can be compiled again for a proof.
void ProjectAnalysis::prove_survivors() {
    const Metamutant& metamutant = run_.metamutant;
    std::array<std::vector<std::size_t>, 2> survivors;
    for (std::size_t mutant = 0; mutant < result_.outcomes.size(); ++mutant)
        if (result_.outcomes[mutant].status == MutantStatus::survived) {
            const fs::path& path = metamutant.sources[metamutant.mutants[mutant].span.file].path;
            survivors[std::ranges::count(metamutant.program.files, path, &SourceFile::path)].push_back(
                mutant);
        }
    for (const std::vector<std::size_t>& group : survivors) {
        const auto proofs = prove_equivalent(
            metamutant, group, &group == survivors.data() ? Proofs::none : options_.proofs, run_.jobs);
        for (std::size_t item = 0; item < group.size(); ++item)
            if (!proofs[item].empty()) {
                result_.outcomes[group[item]].status = MutantStatus::equivalent;
                result_.outcomes[group[item]].proof = proofs[item];
            }
    }
}

ProjectMutationResult ProjectAnalysis::finish(const Progress& progress) {
    const Metamutant& metamutant = run_.metamutant;
    // A chunk is one job's, so which killer is named does not depend on the number of jobs.
    std::vector<std::vector<std::size_t>> chunks;
    std::size_t total = 0;
    for (std::size_t mutant = 0; mutant < metamutant.mutants.size(); ++mutant) {
        if (!options_.chosen.empty() && !options_.chosen[mutant]) {
            result_.outcomes[mutant].status = MutantStatus::ignored;
        } else if (!metamutant.locations[metamutant.mutants[mutant].location].skipped.empty()) {
            result_.outcomes[mutant].status = MutantStatus::uncompilable;
        } else {
            if (total++ % most_mutants_in_chunk == 0)
                chunks.emplace_back();
            chunks.back().push_back(mutant);
        }
    }
    std::atomic<std::size_t> done = 0;
    parallel_for(chunks.size(), run_.jobs, [&](std::size_t chunk, unsigned job) {
        LatestKills latest;
        for (const std::size_t mutant : chunks[chunk]) {
            judge(mutant, run_.runners[job], latest);
            if (progress)
                progress(++done, total);
        }
    });
    if (options_.full)
        mark_subsuming();
    prove_survivors();
    return std::move(result_);
}

} // namespace

ProjectWatch watch_of_mutants(const Metamutant& metamutant, const std::vector<bool>& chosen) {
    ProjectWatch watch{chosen.empty() ? std::vector<bool>(metamutant.mutants.size(), true) : chosen,
                       std::vector<bool>(metamutant.locations.size())};
    for (std::size_t mutant = 0; mutant < watch.mutants.size(); ++mutant)
        if (watch.mutants[mutant])
            watch.locations[metamutant.mutants[mutant].location] = true;
    return watch;
}

ProjectMutationResult mutate_project(ProjectRun& run, const MutationOptions& options, bool reuse,
                                     const Progress& progress) {
    return ProjectAnalysis(run, options, reuse).finish(progress);
}

} // namespace pest
