#include "base/text.hpp"
#include "cli/test_options.hpp"
#include "cli/views/output.hpp"
#include "exchange/convert.hpp"
#include "generate/test_stream.hpp"
#include "suites/suite.hpp"

namespace pest {
namespace {

// A suite is written whole or not at all, so it is made in memory.
constexpr std::size_t most_generated_tests = 10'000'000;
constexpr std::size_t most_generated_mebibytes = 512;

void refuse_too_many_tests(std::size_t tests, std::size_t bytes) {
    if (tests > most_generated_tests || bytes >> 20U >= most_generated_mebibytes)
        fail("generate writes at most {} tests and {} MiB; lower --size or --sets", most_generated_tests,
             most_generated_mebibytes);
}

int run_generate(const Arguments& arguments) {
    const TestOptions options = read_test_options(arguments);
    const Workbench bench(with_domain(load_module(arguments.operands[0]), options));
    const Module& module = bench.module();
    const SuiteDestination destination{arguments.text("out").value_or(""), false, module.whole_program(),
                                       &module};
    if (arguments.has("out"))
        destination.check();
    if (arguments.has("out") && arguments.has("expected") && !destination.keeps_expected_answers())
        fail("{} cannot hold expected answers; write a .csv or .jsonl file", destination.path.string());
    const std::vector<StrategySpec> strategies = choose_strategies(module, options);
    if (options.size)
        refuse_too_many_tests(test_source(bench, strategies, 0, 1).planned, 0);

    std::optional<Batch> oracle;
    if (arguments.has("expected"))
        oracle.emplace(module);
    Tests suite;
    std::size_t invalid = 0;
    const auto add = [&](const Tests& tests) {
        if (oracle)
            oracle->load(tests, arguments.jobs());
        for (std::size_t test = 0; test < tests.size(); ++test) {
            if (oracle && !oracle->valid(test))
                ++invalid;
            else if (oracle)
                suite.add(tests[test], oracle->oracle_answer(test).stated);
            else if (const std::string* expected = tests.expected(test))
                suite.add(tests[test], *expected);
            else
                suite.add(tests[test]);
        }
        refuse_too_many_tests(suite.size(), suite.bytes());
    };
    for_each_batch(bench, strategies, arguments.seed(), add, arguments.jobs());

    if (arguments.has("out")) {
        destination.write(suite);
        note(fmt::format("wrote {} to {}", counted(suite.size(), "test"), destination.path.string()));
    } else {
        print(format_suite(suite, SuiteForm::jsonl, module.whole_program()));
    }
    if (invalid > 0)
        note(fmt::format("left out {}, for want of an answer", counted(invalid, "invalid test")));
    return 0;
}

const RegisterCommand generate_command({
    .name = "generate",
    .summary = "Write a strategy's tests as a suite",
    .description =
        "They are the tests that run makes with the same options, set after set. A white-box strategy "
        "gets its feedback from the oracle.",
    .operands = {"MODULE"},
    .options =
        std::vector<Option>{{"out", "SUITE", "a new suite, in any form; by default, JSON lines are printed"},
                            {"expected", "", "add the oracle's answers, and leave out invalid tests"}} +
        test_options() + std::vector{seed_option(), jobs_option()},
    .examples = {{"pest generate triangle --strategy boundary --size 200 --out tests.csv", "200 tests"},
                 {"pest generate triangle --strategy coverage --expected --out tests.jsonl",
                  "a regression suite"}},
    .run = run_generate,
});

} // namespace
} // namespace pest
