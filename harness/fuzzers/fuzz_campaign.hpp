// One campaign of libFuzzer or AFL++ against one variant.
#pragma once

#include "fuzzers/fuzz_target.hpp"
#include "trial/trial.hpp"

namespace pest {

void register_fuzzers(); // as the strategies afl and libfuzzer

VariantOutcome run_fuzzer(FuzzTool tool, TrialContext& context, const Trial& trial, std::size_t variant);

} // namespace pest
