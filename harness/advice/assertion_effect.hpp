// What assertions do to testability and to the mutation score, measured on the patched source itself.
#pragma once

#include "advice/assertion_site.hpp"
#include "pie/pie.hpp"

namespace pest {

// PIE without the figures that advice does not use. The tests must be the batch's.
PieResult propagation_analysis(const Batch& batch, Metamutant& metamutant, const Tests& loaded,
                               std::uint64_t seed, unsigned jobs, const Progress& progress = {});

struct Detection {
    PieResult pie;
    PieSummary summary;
    std::vector<bool> killed; // by mutant
};

// Both sides have the same locations and the same mutants, in the same order; assertions have none.
struct AssertionEffect {
    Detection before;
    Detection after;
};

// On the tests of the batch, which are `loaded`.
AssertionEffect measure_assertions(const Batch& batch, Metamutant& metamutant,
                                   const std::vector<Assertion>& assertions, const Tests& loaded,
                                   std::uint64_t seed, unsigned jobs);

} // namespace pest
