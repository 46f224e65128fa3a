// What a strategy's `transform` parameter asks for: feedback from a transformed program, verdicts from the
// original.
#pragma once

#include "generate/strategy_spec.hpp"
#include "generate/workbench.hpp"
#include "transform/transform.hpp"

namespace pest {

void register_transform_parameter();

// Completes the transformation `state`, or notes why it cannot be done.
void add_sequence_driver(const Workbench& bench, Transformed& transformed);

// A test that a search found, and what the original oracle did on it.
struct FoundTest {
    std::size_t number = 0; // from 1
    std::string input;
    Answer answer;
};

struct SearchFindings {
    std::size_t tests = 0;
    std::optional<FoundTest> worst; // the first with the most steps
    std::optional<FoundTest> best;
    std::vector<FoundTest> failures; // the first of each kind of crash, hang and so on
};

// Runs `search` on the transformed oracle.
SearchFindings search_transformed(const Workbench& bench, const TransformPlan& plan, std::size_t budget,
                                  std::uint64_t seed);

} // namespace pest
