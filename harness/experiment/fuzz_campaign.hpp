// One campaign of libFuzzer or AFL++ against one variant.
#pragma once

#include "experiment/fuzz_target.hpp"
#include "experiment/trial.hpp"

namespace pest {

VariantOutcome run_fuzzer(FuzzTool tool, TrialContext& context, const Trial& trial, std::size_t variant);

} // namespace pest
