#include "fuzzers/fuzz_campaign.hpp"

#include <pest/seeds.hpp>

namespace pest {

void register_fuzzers() {
    const StrategyKind::Parameter seeds{"seeds", "256", "tests drawn from the input model to start from"};
    const StrategyKind::Parameter length{"max_length", "4096", "the longest test, in bytes"};
    register_external_strategy(
        {.name = "afl",
         .summary = "AFL++ in persistent mode with CmpLog, a campaign for each variant",
         .parameters = with_seed_parameters({seeds, length})},
        std::bind_front(run_fuzzer, FuzzTool::afl));
    register_external_strategy(
        {.name = "libfuzzer",
         .summary = "libFuzzer with comparison feedback, a campaign for each variant",
         .parameters = with_seed_parameters(
             {seeds, length, {"value_profile", "0", "1 also keeps tests that bring operands closer"}})},
        std::bind_front(run_fuzzer, FuzzTool::libfuzzer));
}

} // namespace pest
