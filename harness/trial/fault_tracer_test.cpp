#include "trial/fault_tracer.hpp"

#include "generate/test_stream.hpp"
#include "testing/testing.hpp"

namespace pest {

// A kill makes a test infected whatever the trace says, so only this shows that the trace misses none.
TEST_CASE("the trace alone finds every test that fails to be infected") {
    for (const std::string& name : std::vector<std::string>{"triangle", "regex"}) {
        const Workbench bench(load_module(name));
        const Module& module = bench.module();
        Tests tests;
        for_each_batch(bench, choose_strategies(module, {.strategies = {"random"}, .sets = 1, .size = 500}),
                       1, [&](const Tests& made) { tests = made; });
        for (const Variant& variant : module.variants)
            tests.add(variant.witness.value_or(""));
        Batch batch(module);
        batch.load(tests);
        const PruningOracle oracle = tracing_oracle(bench);
        FaultTracer tracer(batch, oracle);
        tracer.trace(2);
        std::size_t failed = 0;
        for (std::size_t variant = 0; variant < module.variants.size(); ++variant) {
            Runner runner(batch, bench.subject(variant));
            const std::span<const Verdict> verdicts = runner.run();
            std::size_t missed = 0;
            for (std::size_t test = 0; test < tests.size(); ++test) {
                failed += kills(verdicts[test]) ? 1 : 0;
                missed += kills(verdicts[test]) &&
                                  tracer.contact(variant, test, Verdict::pass) < Contact::maybe_infected
                              ? 1
                              : 0;
            }
            CHECK_MESSAGE(missed == 0, name, " ", module.variants[variant].name);
        }
        CHECK(failed >= module.variants.size());
    }
}

} // namespace pest
