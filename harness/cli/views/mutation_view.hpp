// What pest mutate prints.
#pragma once

#include "cli/target.hpp"
#include "mutation/mutation.hpp"

namespace pest {

Table every_mutant(const TargetRun& run, const MutationResult& result, Format format);
Table by_operator(const Metamutant& metamutant, const MutationResult& result);
std::string survivors_text(const TargetRun& run, const MutationResult& result, std::size_t most);
std::string score_text(const MutationResult& result, bool full);

} // namespace pest
