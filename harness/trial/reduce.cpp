#include "trial/reduce.hpp"

#include "generate/test_stream.hpp"
#include "statistics/set_cover.hpp"
#include "trial/variant_runs.hpp"

#include <set>

namespace pest {

Reduction reduce_tests(const Workbench& bench, const std::vector<StrategySpec>& strategies,
                       std::uint64_t seed, unsigned jobs) {
    const auto copy_test = [](const Tests& from, std::size_t test, Tests& to) {
        const std::string* expected = from.expected(test);
        to.add(from[test], expected != nullptr ? std::optional(*expected) : std::nullopt);
    };
    Reduction reduction;
    // Only the first test with each set of kills can matter, so a suite of any length fits in memory.
    Tests candidates;
    std::vector<std::vector<std::size_t>> kill_sets;
    std::set<std::vector<std::size_t>> seen{{}};
    std::set<std::size_t> killed;

    Batch batch(bench.module(), bench.isolation());
    VariantRuns runs(bench, batch, jobs);
    const auto run_tests = [&](const Tests& tests) {
        batch.load(tests, jobs);
        runs.run([] {});
        reduction.tests += tests.size();
        reduction.invalid += batch.invalid_count();
        std::vector<std::size_t> victims;
        for (std::size_t test = 0; test < tests.size(); ++test) {
            victims.clear();
            for (std::size_t variant = 0; variant < bench.module().variants.size(); ++variant)
                if (kills(runs.verdicts(variant)[test]))
                    victims.push_back(variant);
            if (!seen.insert(victims).second)
                continue;
            copy_test(tests, test, candidates);
            kill_sets.push_back(victims);
            killed.insert(victims.begin(), victims.end());
        }
    };
    for_each_batch(bench, strategies, seed, run_tests, jobs);

    const Cover cover = smallest_cover(kill_sets);
    for (const std::size_t candidate : cover.chosen)
        copy_test(candidates, candidate, reduction.kept);
    reduction.lower_bound = cover.lower_bound;
    reduction.variants_killed = killed.size();
    return reduction;
}

} // namespace pest
