#include "advice/placement.hpp"

#include "advice/assertion_checks.hpp"

#include <algorithm>
#include <atomic>

namespace pest {
namespace {

// The assertions that expose a variant, somewhere or on one test.
struct Exposers {
    std::size_t count = 0;
    std::size_t first = SIZE_MAX; // in rank

    void add(std::size_t candidate) {
        ++count;
        first = std::min(first, candidate);
    }
};

struct VariantExposure {
    std::ptrdiff_t lost = 0;
    bool killed = false;
    Exposers anywhere;
    std::vector<Exposers> by_test; // of those that expose it
};

// `false_alarms` has a row for each test and a column for each candidate.
VariantExposure exposure_of(const Batch& batch, const CheckedSubject& variant,
                            const std::vector<bool>& false_alarms) {
    VariantExposure exposure{std::ranges::count(variant.present, false)};
    std::vector<bool> exposing(variant.assertions);
    run_checked(
        batch, variant, [&](std::size_t test, Verdict verdict, std::span<const unsigned char> outcomes) {
            exposure.killed = exposure.killed || kills(verdict);
            Exposers here;
            for (std::size_t candidate = 0; !kills(verdict) && candidate < outcomes.size(); ++candidate)
                if ((outcomes[candidate] & assertion_failed) != 0 &&
                    !false_alarms[test * outcomes.size() + candidate]) {
                    here.add(candidate);
                    exposing[candidate] = true;
                }
            if (here.count > 0)
                exposure.by_test.push_back(here);
        });
    for (std::size_t candidate = 0; candidate < exposing.size(); ++candidate)
        if (exposing[candidate])
            exposure.anywhere.add(candidate);
    return exposure;
}

PlacementRow placement_row(const std::vector<VariantExposure>& exposures, std::size_t candidates,
                           std::size_t k) {
    PlacementRow row{k};
    const auto count = [&](double PlacementFigures::* figure, const Exposers& exposers) {
        row.advised.*figure += exposers.first < k ? 1 : 0;
        row.random.*figure += chance_of_drawing(exposers.count, candidates, k);
    };
    for (const VariantExposure& exposure : exposures) {
        count(&PlacementFigures::exposed, exposure.anywhere);
        if (!exposure.killed)
            count(&PlacementFigures::rescued, exposure.anywhere);
        for (const Exposers& exposers : exposure.by_test)
            count(&PlacementFigures::tests, exposers);
    }
    return row;
}

} // namespace

double chance_of_drawing(std::size_t wanted, std::size_t candidates, std::size_t k) {
    if (wanted + k > candidates)
        return 1;
    double missed = 1;
    for (std::size_t drawn = 0; drawn < k; ++drawn)
        missed *= static_cast<double>(candidates - wanted - drawn) / static_cast<double>(candidates - drawn);
    return 1 - missed;
}

Placement compare_placement(const Batch& batch, const Metamutant& metamutant,
                            const std::vector<Assertion>& candidates, std::size_t advised,
                            const std::vector<Variant>& variants, unsigned jobs, const Progress& progress) {
    const Module& module = batch.module();
    std::vector<bool> false_alarms(batch.size() * candidates.size());
    std::vector<bool> unsound(candidates.size());
    run_checked(batch, build_checked(module, metamutant, metamutant.program, candidates),
                [&](std::size_t test, Verdict, std::span<const unsigned char> outcomes) {
                    for (std::size_t candidate = 0; candidate < outcomes.size(); ++candidate)
                        if ((outcomes[candidate] & assertion_failed) != 0)
                            false_alarms[test * outcomes.size() + candidate] = unsound[candidate] = true;
                });

    std::vector<VariantExposure> exposures(variants.size());
    std::atomic<std::size_t> done = 0;
    parallel_for(variants.size(), jobs, [&](std::size_t variant, unsigned) {
        const Program program = variant_program(module, variants[variant]);
        exposures[variant] =
            exposure_of(batch, build_checked(module, metamutant, program, candidates), false_alarms);
        if (progress)
            progress(++done, variants.size());
    });
    Placement placement{
        candidates.size(), variants.size(),
        static_cast<std::size_t>(std::ranges::count(exposures, false, &VariantExposure::killed)),
        static_cast<std::size_t>(std::ranges::count(unsound, true))};
    for (const VariantExposure& exposure : exposures)
        placement.lost += exposure.lost;
    for (std::size_t k = 1; k <= advised; ++k)
        placement.rows.push_back(placement_row(exposures, candidates.size(), k));
    return placement;
}

} // namespace pest
