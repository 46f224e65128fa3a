#include "advice/candidates.hpp"

#include "advice/assertion_checks.hpp"
#include "advice/predicates.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <pest/random.hpp>

namespace pest {
namespace {

constexpr std::size_t wanted_samples = 50'000; // of one location; fewer of each test's if many reach it
constexpr std::size_t most_forced_tests = 200;
constexpr std::size_t most_forced_samples = 90;
constexpr unsigned changes_of_a_number = 3;
constexpr std::uint64_t least_fresh_tests = 5;

struct ReachingTest {
    std::uint32_t test;
    std::uint32_t executions;
};

// For each location, the tests that reach it, in random order.
std::vector<std::vector<ReachingTest>> reaching_tests(Observer& observer, std::size_t tests,
                                                      const std::vector<std::size_t>& locations,
                                                      std::uint64_t seed) {
    std::vector<std::vector<ReachingTest>> reaching(locations.size());
    for (std::size_t first = 0; first < tests; first += observer.max_tests()) {
        const auto verdicts = observer.observe(first, std::min(observer.max_tests(), tests - first));
        for (std::size_t row = 0; row < verdicts.size(); ++row)
            for (std::size_t item = 0; verdicts[row] == Verdict::pass && item < locations.size(); ++item)
                if (const std::uint32_t executions = observer.executions(row)[locations[item]])
                    reaching[item].push_back({static_cast<std::uint32_t>(first + row), executions});
    }
    for (std::vector<ReachingTest>& list : reaching)
        Random(seed).shuffle(list);
    return reaching;
}

// The forced changes that the answer hides; if it hides none, those that it shows.
std::vector<LocationSample> hidden_changes(Observer& observer, std::size_t location,
                                           std::span<const ReachingTest> reaching, std::uint64_t seed) {
    Random random(seed);
    std::vector<Cell> cells;
    for (const auto& [test, executions] : reaching.first(std::min(reaching.size(), most_forced_tests)))
        for (unsigned change = 0; change < changes_of_a_number; ++change) {
            const auto execution = static_cast<std::uint32_t>(random.index(executions));
            cells.push_back(
                forced_cell(test, location, execution, change, static_cast<std::uint32_t>(random())));
        }
    const auto verdicts = observer.runner().run(cells);
    std::vector<Cell> hidden;
    for (std::size_t cell = 0; cell < cells.size(); ++cell)
        if (verdicts[cell] == Verdict::pass)
            hidden.push_back(cells[cell]);
    if (hidden.empty())
        hidden = cells;
    hidden.resize(std::min(hidden.size(), most_forced_samples));
    std::vector<LocationSample> samples;
    for (const Cell& cell : hidden)
        if (auto sample = observer.sample(cell))
            samples.push_back(std::move(*sample));
    return samples;
}

std::vector<std::vector<Predicate>> predicates_at(const Batch& batch, const Metamutant& metamutant,
                                                  const std::vector<std::size_t>& locations,
                                                  std::uint64_t seed) {
    Watch watch{std::vector<bool>(metamutant.locations.size()), std::vector<bool>(metamutant.mutants.size())};
    for (const std::size_t location : locations)
        watch.locations[location] = true;
    Observer observer(batch, metamutant, watch);
    const auto reaching = reaching_tests(observer, batch.size(), locations, seed);
    std::vector<std::vector<Predicate>> predicates;
    for (std::size_t item = 0; item < locations.size(); ++item) {
        const Location& place = metamutant.locations[locations[item]];
        const std::size_t per_test =
            std::clamp<std::size_t>(wanted_samples / (reaching[item].size() + 1), 2, 16);
        const auto seen = observer.sample(locations[item], 0, batch.size(), per_test);
        const auto forced = hidden_changes(observer, locations[item], reaching[item],
                                           Hash().add(seed).add(place.text).number());
        predicates.push_back(observed_predicates(place, seen, forced));
    }
    return predicates;
}

struct FreshCounts {
    std::uint64_t held = 0;
    std::uint64_t failed = 0;
};

std::vector<FreshCounts> fresh_counts(const Batch& batch, const Metamutant& metamutant,
                                      const std::vector<Assertion>& trials) {
    std::vector<FreshCounts> counts(trials.size());
    if (trials.empty())
        return counts;
    run_checked(batch, build_checked(batch.module(), metamutant, metamutant.program, trials),
                [&](std::size_t, Verdict, std::span<const unsigned char> outcomes) {
                    for (std::size_t trial = 0; trial < counts.size(); ++trial) {
                        counts[trial].held += outcomes[trial] == assertion_held ? 1 : 0;
                        counts[trial].failed += (outcomes[trial] & assertion_failed) != 0 ? 1 : 0;
                    }
                });
    return counts;
}

void choose_predicate(Candidate& candidate, const std::vector<Predicate>& predicates,
                      std::span<const FreshCounts> counts) {
    std::vector<Predicate> kept;
    bool refuted = false;
    for (std::size_t index = 0; index < predicates.size(); ++index) {
        refuted = refuted || counts[index].failed > 0;
        if (counts[index].failed == 0 && counts[index].held > 0) {
            kept.push_back(predicates[index]);
            candidate.held_on = counts[index].held;
        }
    }
    const Predicate best = strongest_conjunction(kept);
    if (best.text.empty() && refuted)
        candidate.obstacle = "fresh tests refute each predicate that would catch them";
    else if (kept.empty() && !predicates.empty())
        candidate.obstacle = "no predicate could be checked on fresh tests";
    else if (best.text.empty())
        candidate.obstacle = "no predicate catches them, short of repeating the statement";
    else if (candidate.held_on < least_fresh_tests)
        candidate.obstacle =
            fmt::format("a predicate could be checked on only {}", counted(candidate.held_on, "fresh test"));
    candidate.assertion.predicate = best.text;
    candidate.caught = {static_cast<std::uint64_t>(std::ranges::count(best.breaks, true)),
                        best.breaks.size()};
}

} // namespace

std::vector<Candidate> propose_assertions(Batch& batch, const Metamutant& metamutant,
                                          const std::vector<std::size_t>& locations, const Tests& fresh,
                                          std::uint64_t seed, unsigned jobs) {
    const auto predicates = predicates_at(batch, metamutant, locations, seed);
    const auto site = [&](std::size_t item) { return assertion_site(metamutant.locations[locations[item]]); };
    std::vector<Assertion> trials;
    for (std::size_t item = 0; item < locations.size(); ++item)
        for (const Predicate& predicate : predicates[item])
            trials.push_back({locations[item], site(item), predicate.text});
    batch.load(fresh, jobs);
    const std::vector<FreshCounts> counts = fresh_counts(batch, metamutant, trials);

    std::vector<Candidate> candidates;
    for (std::size_t item = 0, first = 0; item < locations.size(); first += predicates[item++].size()) {
        candidates.push_back({{locations[item], site(item)}});
        choose_predicate(candidates.back(), predicates[item], std::span(counts).subspan(first));
    }
    return candidates;
}

std::vector<Proposal> with_candidates(const std::vector<Advice>& advice, const PieResult& result,
                                      const std::vector<Candidate>& candidates) {
    std::multimap<std::pair<AdviceKind, double>, Proposal> ranked;
    for (const Advice& entry : advice) {
        const auto& figures =
            *std::ranges::find(result.locations, entry.location, &LocationFigures::location);
        Proposal proposal{entry};
        double order = figures.propagation.value_or(Estimate()).value;
        if (entry.kind == AdviceKind::assertion) {
            const Candidate& candidate = *std::ranges::find(
                candidates, entry.location, [](const Candidate& each) { return each.assertion.location; });
            if (candidate.obstacle.empty()) {
                proposal.candidate = candidate;
                proposal.advice.reason +=
                    fmt::format("; this catches {} of {} sampled, and held on {}", candidate.caught.hits,
                                candidate.caught.trials, counted(candidate.held_on, "fresh test"));
                order =
                    -figures.reached.rate().value_or(0) * (1 - order) * candidate.caught.rate().value_or(0);
            } else {
                proposal.advice.kind = AdviceKind::inspect;
                proposal.advice.reason += "; " + candidate.obstacle;
            }
        }
        ranked.emplace(std::pair(proposal.advice.kind, order), proposal);
    }
    std::vector<Proposal> proposals;
    proposals.reserve(ranked.size());
    for (auto& entry : ranked)
        proposals.push_back(std::move(entry.second));
    return proposals;
}

std::vector<Assertion> assertions_of(const std::vector<Proposal>& proposals) {
    std::vector<Assertion> assertions;
    for (const Proposal& proposal : proposals)
        if (proposal.candidate)
            assertions.push_back(proposal.candidate->assertion);
    return assertions;
}

} // namespace pest
