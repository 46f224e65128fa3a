// What a strategy's `transform` parameter asks for: feedback from a transformed program, verdicts from the
// original.
#pragma once

#include "generate/strategy_spec.hpp"
#include "generate/workbench.hpp"
#include "transform/transform.hpp"

namespace pest {

// Empty unless it is a built-in strategy that names some transformation.
TransformPlan transform_plan_of(const StrategySpec& strategy);

// The program that the strategy hears of in place of `program`, if it is another.
std::optional<Program> feedback_program(const Module& module, const Program& program,
                                        const StrategySpec& strategy);

// The workbench whose tests the strategy makes: with `state`, sequences of calls. Throws Unsuitable.
const Workbench& bench_for(const Workbench& bench, const StrategySpec& strategy);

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
