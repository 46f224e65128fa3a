// Faults that are in no corpus: mutants, drawn under the instructor's secret.
#pragma once

#include "lab/new_lab.hpp"
#include "lab/test_pool.hpp"

namespace pest {

struct DrawnFault {
    LabFault fault; // not yet named or weighed
    KillSet kills;
    Subject subject;
};

// Each is killed by the pool, passes most random tests, and fails on other tests than any of `taken` and
// than each other. As far as the module allows, each is a likely slip, and together they leave little to
// guessing. They are written as patches into the module's variants/. Too few is an Error.
std::vector<DrawnFault> draw_fresh_faults(const Module& module, const TestPool& pool,
                                          std::vector<KillSet> taken, const LabRecipe& recipe,
                                          std::vector<std::string>& notes, unsigned jobs,
                                          const Progress& progress);

} // namespace pest
