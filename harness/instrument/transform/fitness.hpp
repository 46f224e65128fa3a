// Conditions rewritten as numbers: positive if the condition holds, and as large as the distance to the other
// outcome.
#pragma once

#include "instrument/transform/rewrite.hpp"

namespace pest::transform {

// The condition must be spelled and repeatable. Operands that short-circuit evaluation protects stay
// protected.
std::string fitness_of(Rewrite& rewrite, const Node& condition);

// Why fitness_of cannot be put before the condition's own statement; empty if it can.
std::string why_no_fitness(Rewrite& rewrite, const Node& condition);
// The same for the condition of an `if`.
std::string why_no_guard(Rewrite& rewrite, const Node& branch);

// The trail of the flag that this reads or calls; null if it is no flag.
const std::string* trail_of(const Rewrite& rewrite, const Node& node);

// An expression's text as an argument.
std::string argument_text(const Node& node);

std::string negated(const std::string& fitness);
std::string combined(const char* helper, const std::vector<std::string>& fitnesses); // __pest_and, __pest_or
std::string target(const std::string& fitness, const std::string& comment);

} // namespace pest::transform
