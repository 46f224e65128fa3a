#include "experiment/trial.hpp"

#include "testing/testing.hpp"

namespace pest {

TEST_CASE("a trial's first kill is the same whether or not it stops there, and whatever else is run") {
    const Module module = load_module(testing::source_folder() / "harness/cli/cases/remainder");
    const Workbench bench(with_domain(module, {.domain = {{"a", "0", "499"}, {"b", "0", "99"}}}));
    TrialContext context(bench);
    for (const char* name : {"random", "coverage"}) {
        Trial trial{.strategy = parse_strategy(module, name), .budget = {.tests = 5000}};
        const std::vector<VariantOutcome> stopped = context.run(trial);
        trial.stop_at_kill = false;
        for (const VariantOutcome& early : stopped) {
            trial.variants = {early.variant};
            const VariantOutcome whole = context.run(trial).at(0);
            REQUIRE(early.first_kill);
            CHECK(early.tests == early.first_kill);
            CHECK(whole.first_kill == early.first_kill);
            CHECK(whole.killing_test == early.killing_test);
            CHECK(whole.tests == 5000);
        }
        CHECK(stopped[0].killing_test.starts_with("7 "));
    }
}

TEST_CASE("a budget in seconds ends a trial") {
    const Module module = load_module(testing::source_folder() / "harness/cli/cases/remainder");
    const Workbench bench(with_domain(module, {.domain = {{"a", "8", "999999"}, {"b", "1", "999999"}}}));
    TrialContext context(bench);
    for (const char* name : {"random", "exhaustive", "coverage"}) {
        const VariantOutcome outcome = context
                                           .run({.strategy = parse_strategy(module, name),
                                                 .budget = {.cpu_seconds = 0.05},
                                                 .variants = {0}})
                                           .at(0);
        CHECK(outcome.cpu_seconds == doctest::Approx(0.05));
        CHECK(outcome.tests > 0);
        CHECK_FALSE(outcome.first_kill);
    }
}

} // namespace pest
