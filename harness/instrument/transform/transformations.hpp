#pragma once

#include "instrument/transform/rewrite.hpp"

namespace pest::transform {

// These only add to a program, so any of them can share a Rewrite. Flags come first: the others use its
// trails.
void remove_flags(Rewrite& rewrite);
void flatten_nesting(Rewrite& rewrite);
void add_step_targets(Rewrite& rewrite);
void list_state(Rewrite& rewrite);

struct ExceptionOptions {
    bool conjunctive = false; // CNF, not DNF
    double width = 0;         // raise also at up to this distance from the condition
};
void target_exceptions(Rewrite& rewrite, ExceptionOptions options);

// What a slice must keep as it is.
enum class Criterion { branches, output, steps };
void slice(Rewrite& rewrite, Criterion criterion);

} // namespace pest::transform
