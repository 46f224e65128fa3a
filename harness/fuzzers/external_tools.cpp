#include "fuzzers/fuzz_campaign.hpp"

namespace pest {
namespace {

template <FuzzTool tool>
VariantOutcome fuzz_with(TrialContext& context, const Trial& trial, std::size_t variant) {
    return run_fuzzer(tool, context, trial, variant);
}

} // namespace

const std::vector<ExternalTool>& external_tools() {
    static const StrategyKind::Parameter seeds{"seeds", "256",
                                               "tests drawn from the input model to start from"};
    static const StrategyKind::Parameter length{"max_length", "4096", "the longest test, in bytes"};
    static const std::vector<ExternalTool> tools{
        {{.name = "afl",
          .summary = "AFL++ in persistent mode with CmpLog, a campaign for each variant",
          .parameters = {seeds, length}},
         fuzz_with<FuzzTool::afl>},
        {{.name = "libfuzzer",
          .summary = "libFuzzer with comparison feedback, a campaign for each variant",
          .parameters = {seeds,
                         length,
                         {"value_profile", "0", "1 also keeps tests that bring operands closer"}}},
         fuzz_with<FuzzTool::libfuzzer>}};
    return tools;
}

} // namespace pest
