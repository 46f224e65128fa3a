#include "advice/advice_run.hpp"

#include <algorithm>
#include <pest/random.hpp>

namespace pest {

AdviceRun::AdviceRun(AnalysisRun& run, DividedTests tests, const Options& options, const Progress& progress)
    : run_(run), tests_(std::move(tests)), options_(options),
      judging_(some_tests(tests_.fresh, 0, options.comparing ? tests_.fresh.size() / 4 : 0)) {
    tests_.fresh = some_tests(tests_.fresh, judging_.size(), SIZE_MAX);
    run.batch->load(tests_.choosing, run.jobs);
    pie = propagation_analysis(*run.batch, run.metamutant, tests_.choosing, options.seed, run.jobs, progress);
}

void AdviceRun::propose() {
    AdviceLimits limits = options_.limits;
    if (options_.comparing) // random placement needs a candidate at every place, masked or not
        limits.propagation = std::numeric_limits<double>::infinity();
    std::vector<Advice> advised = advise(run_.metamutant, pie, options_.limits);
    if (!options_.comparing) {
        MutationAnalysis mutation(*run_.batch, run_.metamutant,
                                  {.jobs = run_.jobs,
                                   .proofs = Proofs::none,
                                   .own_builds = false,
                                   .chosen = mutants_on_advised_lines(run_.metamutant, advised)});
        mutation.add();
        drop_idle_advice(advised, run_.metamutant, pie, mutation.result());
    }
    std::erase_if(advised, [&](const Advice& advice) {
        return !options_.wanted.empty() && !options_.wanted[advice.location];
    });
    std::vector<std::size_t> locations;
    for (const Advice& advice : options_.comparing ? advise(run_.metamutant, pie, limits) : advised)
        if (advice.kind == AdviceKind::assertion)
            locations.push_back(advice.location);
    candidates_ =
        propose_assertions(*run_.batch, run_.metamutant, locations, tests_.fresh, options_.seed, run_.jobs);
    proposals = with_candidates(advised, pie, candidates_);
    std::size_t asserted = 0;
    std::erase_if(proposals, [&](const Proposal& each) {
        return each.candidate && ++asserted > options_.most_assertions;
    });
}

AssertionEffect AdviceRun::measure_effect() const {
    const Tests measuring = some_tests(tests_.fresh, 0, tests_.choosing.size());
    run_.batch->load(measuring, run_.jobs);
    return measure_assertions(*run_.batch, run_.metamutant, assertions_of(proposals), measuring,
                              options_.seed, run_.jobs);
}

Placement AdviceRun::compare_with_random(std::size_t most_variants, const Progress& progress) const {
    std::vector<Assertion> assertions = assertions_of(proposals);
    const std::size_t advised = assertions.size();
    for (const Candidate& candidate : candidates_)
        if (candidate.obstacle.empty() &&
            std::ranges::count(assertions, candidate.assertion.location, &Assertion::location) == 0)
            assertions.push_back(candidate.assertion);
    std::vector<Variant> variants = run_.module.variants;
    Random(options_.seed).shuffle(variants);
    variants.resize(advised == 0 ? 0 : std::min(variants.size(), most_variants));
    run_.batch->load(judging_, run_.jobs);
    return compare_placement(*run_.batch, run_.metamutant, assertions, advised, variants, run_.jobs,
                             progress);
}

} // namespace pest
