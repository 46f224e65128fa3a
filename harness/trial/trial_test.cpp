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

// An outcome's seconds stop at the budget, so an overrun shows only in the work that was done.
TEST_CASE("a trial makes hardly more tests than its seconds pay for") {
    static std::size_t made = 0;
    struct AnHourATest : Strategy {
        void next(Tests& tests, std::size_t count) override {
            for (count = std::min<std::size_t>(count, 50); count > 0; --count, ++made)
                tests.add("9 2");
        }
        double child_cpu_seconds() const override { return 3600.0 * static_cast<double>(made); }
    };
    const Workbench bench(load_module(testing::source_folder() / "harness/cli/cases/remainder"));
    for (const bool white_box : {false, true}) {
        made = 0;
        const StrategyKind kind{.white_box = white_box,
                                .make = [](const Setup&) -> std::unique_ptr<Strategy> {
                                    return std::make_unique<AnHourATest>();
                                }};
        const Trial trial{
            .strategy = {.kind = &kind}, .budget = {.cpu_seconds = 3600 * 2000.5}, .variants = {0}};
        CHECK(TrialContext(bench).run(trial).at(0).tests == 2000);
        CHECK(made <= 2100);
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
        CHECK(outcome.tests > 0);
        CHECK_FALSE(outcome.first_kill);
    }
}

} // namespace pest
