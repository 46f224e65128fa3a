#include "lab/test_pool.hpp"

#include "base/text.hpp"
#include "check/witness.hpp"
#include "execute/runner.hpp"
#include "lab/form.hpp"
#include "statistics/set_cover.hpp"
#include "trial/shrink.hpp"

#include <algorithm>

namespace pest {
namespace {

std::string written_answer(const Batch& batch, std::size_t test) {
    const Answer answer = batch.oracle_answer(test);
    return std::string(
        trim(TestForm{0, batch.signature()}.answers_by_printing() ? answer.output : answer.value));
}

bool can_be_handed_in(const Batch& batch, std::size_t test) {
    return batch.valid(test) && is_utf8(written_answer(batch, test));
}

// It still kills every victim, and the oracle takes no more steps on it.
std::pair<std::string, std::string> shrunk_with_answer(const Module& module, std::string test,
                                                       const std::vector<Subject>& victims) {
    Batch batch(module);
    std::vector<std::unique_ptr<Runner>> runners;
    runners.reserve(victims.size());
    for (const Subject& victim : victims)
        runners.push_back(std::make_unique<Runner>(batch, victim));
    const auto load = [&] {
        Tests one;
        one.add(test);
        batch.load(one);
    };
    load();
    const std::uint64_t steps = batch.oracle_steps(0);
    const FirstInteresting kills_all = [&](const Tests& candidates) -> std::optional<std::size_t> {
        batch.load(candidates);
        for (std::size_t candidate = 0; candidate < candidates.size(); ++candidate)
            if (can_be_handed_in(batch, candidate) && batch.oracle_steps(candidate) <= steps &&
                std::ranges::all_of(runners,
                                    [&](const auto& runner) { return kills(runner->run(candidate, 1)[0]); }))
                return candidate;
        return std::nullopt;
    };
    // Shrinking would wait for a hang at each step, or leave the module's ranges.
    const bool slow =
        std::ranges::any_of(runners, [](const auto& runner) { return runner->run()[0] == Verdict::hang; });
    if (!slow && module.domain.empty())
        test = shrink_bytes(test, kills_all);
    load();
    return {test, written_answer(batch, 0)};
}

} // namespace

TestPool::TestPool(const Workbench& bench, std::uint64_t seed, const Tests& more)
    : bench_(bench), seed_(seed), tests_(random_tests(bench, seed, 0, random_count)), random_(tests_.size()),
      batch_(bench.module()) {
    for (const Tests& tests : {known_tests(bench), more})
        for (std::size_t test = 0; test < tests.size(); ++test)
            tests_.add(tests[test]);
    load();
}

void TestPool::load() {
    batch_.load(tests_);
    usable_.resize(tests_.size());
    for (std::size_t test = 0; test < tests_.size(); ++test)
        usable_[test] = can_be_handed_in(batch_, test);
}

void TestPool::complete(const std::vector<Subject>& subjects, unsigned jobs) {
    const std::vector<KillSet> kills = kills_of(subjects, jobs);
    std::vector<std::optional<std::string>> witnesses(subjects.size());
    parallel_for(subjects.size(), jobs, [&](std::size_t subject, unsigned) {
        if (kills[subject].empty())
            witnesses[subject] =
                find_witness(bench_, subjects[subject], {.seed = seed_, .random_tests = 200'000});
    });
    for (const std::optional<std::string>& witness : witnesses)
        if (witness)
            tests_.add(*witness);
    load();
}

KillSet TestPool::kills_of(const Subject& subject) const {
    Runner runner(batch_, subject);
    const std::span<const Verdict> verdicts = runner.run();
    KillSet killers;
    for (std::size_t test = 0; test < verdicts.size(); ++test)
        if (kills(verdicts[test]) && usable_[test])
            killers.push_back(test);
    return killers;
}

std::vector<KillSet> TestPool::kills_of(const std::vector<Subject>& subjects, unsigned jobs) const {
    std::vector<KillSet> kills(subjects.size());
    parallel_for(subjects.size(), jobs,
                 [&](std::size_t subject, unsigned) { kills[subject] = kills_of(subjects[subject]); });
    return kills;
}

double TestPool::failure_rate(const KillSet& kills) const {
    const auto valid = std::count(usable_.begin(), usable_.begin() + random_, true);
    return valid == 0 ? 0
                      : static_cast<double>(std::ranges::lower_bound(kills, random_) - kills.begin()) / valid;
}

std::uint64_t TestPool::most_steps() const {
    std::uint64_t most = 0;
    for (std::size_t test = 0; test < tests_.size(); ++test)
        most = std::max(most, usable_[test] ? batch_.oracle_steps(test) : 0);
    return most;
}

Tests TestPool::solution(const std::vector<Subject>& subjects, const std::vector<KillSet>& kills,
                         unsigned jobs) const {
    std::vector<std::vector<std::size_t>> victims(tests_.size());
    for (std::size_t fault = 0; fault < kills.size(); ++fault)
        for (const std::size_t test : kills[fault])
            victims[test].push_back(fault);
    std::map<std::vector<std::size_t>, std::size_t> shortest;
    for (std::size_t test = 0; test < tests_.size(); ++test)
        if (!victims[test].empty())
            if (std::size_t& best = shortest.try_emplace(victims[test], test).first->second;
                tests_[test].size() < tests_[best].size())
                best = test;
    std::vector<std::vector<std::size_t>> sets;
    std::vector<std::size_t> owners;
    for (const auto& [set, test] : shortest) {
        sets.push_back(set);
        owners.push_back(test);
    }
    const std::vector<std::size_t> chosen = smallest_cover(sets).chosen;
    std::vector<std::vector<Subject>> duties(chosen.size()); // each subject is left to one test
    for (std::size_t fault = 0; fault < subjects.size(); ++fault) {
        const auto killer = std::ranges::find_if(
            chosen, [&](std::size_t set) { return std::ranges::binary_search(sets[set], fault); });
        duties.at(killer - chosen.begin()).push_back(subjects[fault]);
    }
    std::vector<std::pair<std::string, std::string>> rows(chosen.size());
    parallel_for(chosen.size(), jobs, [&](std::size_t row, unsigned) {
        rows[row] =
            shrunk_with_answer(bench_.module(), std::string(tests_[owners[chosen[row]]]), duties[row]);
    });
    Tests solution;
    for (const auto& [input, expected] : rows)
        solution.add(input, expected);
    return solution;
}

std::string TestPool::answer(std::size_t test) const { return written_answer(batch_, test); }

} // namespace pest
