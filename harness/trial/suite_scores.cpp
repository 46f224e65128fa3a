#include "trial/suite_scores.hpp"

#include "trial/decided_cells.hpp"
#include "trial/suite_coverage.hpp"
#include "trial/suite_mutation.hpp"
#include "trial/variant_runs.hpp"

namespace pest {
namespace {

class SuiteKills {
  public:
    SuiteKills(const Workbench& bench, const Batch& batch, std::size_t suites, unsigned jobs)
        : variants_(bench.module().variants), runs_(bench, batch, jobs), killed_(suites, variants_.size()),
          decided_(variants_.size()) {
        bench.build(jobs);
    }

    void add(const SuitePool& loaded) {
        if (variants_.empty())
            return;
        runs_.run([] {});
        BitRows killed(loaded.tests.size(), variants_.size());
        for (std::size_t variant = 0; variant < variants_.size(); ++variant) {
            const std::span<const Verdict> verdicts = runs_.verdicts(variant);
            for (std::size_t test = 0; test < verdicts.size(); ++test) {
                if (kills(verdicts[test]))
                    killed.set(test, variant);
                if (has_reason(verdicts[test]))
                    decided_[variant].count(runs_.reasons(variant)[test]);
            }
        }
        killed_.gather(loaded, killed);
    }

    std::vector<std::size_t> killed_by(std::size_t suite) const {
        std::vector<std::size_t> variants;
        for_each_bit(killed_[suite], [&](std::size_t variant) { variants.push_back(variant); });
        return variants;
    }

    void add_caveats(std::vector<std::string>& caveats) const {
        for (std::size_t variant = 0; variant < variants_.size(); ++variant)
            std::ranges::move(decided_[variant].sentences(variants_[variant].name),
                              std::back_inserter(caveats));
    }

  private:
    const std::vector<Variant>& variants_;
    VariantRuns runs_;
    BitRows killed_;
    std::vector<DecidedCells> decided_;
};

std::vector<SuiteScore> blank_scores(const std::vector<StrategySpec>& strategies) {
    constexpr std::size_t most_suites = 200'000;
    std::vector<SuiteScore> suites;
    for (const StrategySpec& strategy : strategies) {
        if (suites.size() + strategy.sets > most_suites)
            fail("score takes at most {} suites or sets of a module; run it again with another --seed for "
                 "more",
                 most_suites);
        for (std::size_t set = 1; set <= strategy.sets; ++set)
            suites.push_back({strategy.name, set});
    }
    return suites;
}

} // namespace

ModuleScores score_suites(const Workbench& bench, const std::vector<StrategySpec>& strategies,
                          const ScoreOptions& options) {
    std::vector<SuiteScore> suites = blank_scores(strategies);
    Batch batch(bench.module(), bench.isolation());
    SuiteKills variants(bench, batch, suites.size(), options.jobs);
    SuiteCoverage coverage(batch, suites.size());
    std::optional<SuiteMutation> mutation;
    if (options.mutants)
        mutation.emplace(batch, suites.size(), options.jobs);

    for_each_pool(bench, strategies, options.seed, options.jobs, [&](const SuitePool& pool) {
        batch.load(pool.tests, options.jobs);
        for (const auto& [suite, tests] : pool.parts) {
            suites[suite].tests += tests.size();
            suites[suite].invalid +=
                std::ranges::count_if(tests, [&](auto test) { return !batch.valid(test); });
        }
        variants.add(pool);
        coverage.add(pool);
        if (mutation)
            mutation->add(pool);
        if (options.progress)
            options.progress(pool.parts.back().suite, suites.size());
    });

    const std::vector<Share> mutants = mutation ? mutation->scores() : std::vector<Share>(suites.size());
    for (std::size_t suite = 0; suite < suites.size(); ++suite) {
        suites[suite].lines = coverage.lines(suite);
        suites[suite].branches = coverage.branches(suite);
        suites[suite].mutants = mutants[suite];
        suites[suite].killed_variants = variants.killed_by(suite);
    }
    ModuleScores scores{std::move(suites), batch.take_caveats()};
    variants.add_caveats(scores.caveats);
    return scores;
}

} // namespace pest
