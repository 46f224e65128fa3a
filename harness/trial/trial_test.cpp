#include "trial/trial.hpp"

#include "testing/testing.hpp"
#include "trial/pruning.hpp"

#include <algorithm>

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

TEST_CASE("a long trial is pruned, and finds what each variant alone does") {
    const TemporaryFolder folder;
    const auto source = [](const char* name, int wrong_at) {
        return fmt::format("int {}(int a) {{ int sum = 0; for (int i = 0; i < 9000; ++i) sum += i ^ a;\n"
                           "return sum + (a == {}); }}\n",
                           name, wrong_at);
    };
    write_file(folder.path() / "oracle.c", source("oracle", -1));
    fs::create_directory(folder.path() / "variants");
    for (int number = 1; number <= 9; ++number)
        write_file(folder.path() / fmt::format("variants/v{}.c", number), source("bug", 300 * number));
    const Module module = load_module(folder.path());
    const Workbench bench(with_domain(module, {.domain = {{"a", "0", "2499"}}}));
    TrialContext context(bench);
    Trial trial{.strategy = parse_strategy(module, "random"), .budget = {.tests = 4000}};
    const std::vector<VariantOutcome> together = context.run(trial);
    CHECK_FALSE(together.back().first_kill);
    CHECK(std::ranges::any_of(together, [](const VariantOutcome& one) { return one.first_kill > 320U; }));
    for (const VariantOutcome& outcome : together) {
        trial.variants = {outcome.variant};
        const VariantOutcome alone = context.run(trial).at(0);
        CHECK(alone.first_kill == outcome.first_kill);
        CHECK(alone.tests == outcome.tests);
    }

    Tests tests;
    for (int a = 0; a < 4000; ++a)
        tests.add(std::to_string(a));
    Pruning pruning(bench, context.batch());
    context.batch().load(tests);
    pruning.prepare(2, 1'000'000, 1);
    CHECK_FALSE(pruning.prunes());
    pruning.prepare(9, 0, 1);
    CHECK(pruning.prunes());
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
