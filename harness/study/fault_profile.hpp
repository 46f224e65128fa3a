// How each fault of a module behaves when every test of a sample is run on it.
#pragma once

#include "study/study.hpp"
#include "trial/trial.hpp"

namespace pest {

// The sample is plan.sample tests of `sampler`; without one, the witnesses alone tell of subsumption.
std::vector<FaultProfile> profile_faults(TrialContext& context, const std::optional<StrategySpec>& sampler,
                                         const Plan& plan);

} // namespace pest
