// Whether advised assertions expose more of a module's faults than as many placed at random.
#pragma once

#include "advice/assertion_site.hpp"
#include "execute/batch.hpp"

namespace pest {

// A variant is `exposed` if an assertion fails on a test on which its answer is right and on which that
// assertion holds in the oracle. It is `rescued` if, besides, none of the tests kills it without assertions.
struct PlacementFigures {
    double exposed = 0;
    double rescued = 0;
    double tests = 0; // pairs of a variant and such a test
};

struct PlacementRow {
    std::size_t assertions = 0; // k
    PlacementFigures advised;
    PlacementFigures random; // the exact mean over every choice of k of the candidates
};

struct Placement {
    std::size_t candidates = 0;
    std::size_t variants = 0;
    std::size_t survivors = 0;      // of the tests, without assertions
    std::size_t false_alarms = 0;   // candidates that fail in the oracle on some test
    std::size_t lost = 0;           // pairs of a variant and a candidate that could not be carried into it
    std::vector<PlacementRow> rows; // for k = 1 up to the number advised
};

// `candidates` has one assertion for each place that can have one, the `advised` first, in order of rank.
// They are judged on the tests of the batch, with one build for each of `variants`.
Placement compare_placement(const Batch& batch, const Metamutant& metamutant,
                            const std::vector<Assertion>& candidates, std::size_t advised,
                            const std::vector<Variant>& variants, unsigned jobs,
                            const Progress& progress = {});

// That k of the candidates, drawn without replacement, include one of the `wanted`.
double chance_of_drawing(std::size_t wanted, std::size_t candidates, std::size_t k);

} // namespace pest
