#include "trial/reduce.hpp"

#include "base/text.hpp"
#include "cli/test_options.hpp"
#include "cli/views/output.hpp"
#include "exchange/convert.hpp"
#include "suites/suite.hpp"

namespace pest {
namespace {

int run_reduce(const Arguments& arguments) {
    TestOptions options = read_test_options(arguments);
    options.suites.insert(options.suites.end(), arguments.operands.begin() + 1, arguments.operands.end());
    const Workbench bench(with_domain(load_module(arguments.operands[0]), options));
    const Module& module = bench.module();
    const SuiteDestination destination{arguments.text("out").value_or(""), false, module.whole_program(),
                                       &module};
    if (arguments.has("out"))
        destination.check();
    const std::vector<StrategySpec> strategies = choose_strategies(module, options);
    bench.build(arguments.jobs(), ProgressLine("compiling").callback());
    const Reduction reduction = reduce_tests(bench, strategies, arguments.seed(), arguments.jobs());

    if (arguments.has("out"))
        destination.write(reduction.kept);
    else
        print(format_suite(reduction.kept, SuiteForm::jsonl, module.whole_program()));
    note(fmt::format("kept {} of {}{}; they kill the same {} of {}", reduction.kept.size(),
                     counted(reduction.tests, "test"),
                     reduction.invalid > 0 ? fmt::format(" ({} invalid)", reduction.invalid) : "",
                     reduction.variants_killed, counted(module.variants.size(), "variant")));
    note(reduction.lower_bound == reduction.kept.size()
             ? "that is the minimum"
             : fmt::format("the search gave up, so that may not be the minimum, which is at least {}",
                           reduction.lower_bound));
    return 0;
}

const RegisterCommand reduce_command(
    {.name = "reduce",
     .summary = "Keep the fewest tests that kill the same variants",
     .description =
         "The search is exact. If it would take more than some seconds, it gives the best suite so far, "
         "and says how small the minimum could be.",
     .operands = {"MODULE", "[SUITE]..."},
     .options = std::vector<Option>{{"out", "SUITE",
                                     "a new suite, in any form; by default, JSON lines are printed"}} +
                test_options() + std::vector{seed_option(), jobs_option()},
     .examples = {{"pest reduce triangle mine.csv --out small.csv", "the part of a suite that matters"},
                  {"pest reduce triangle --strategy random --size 100000",
                   "the best few of many random tests"}},
     .run = run_reduce});

} // namespace
} // namespace pest
