// Advice and surviving mutants as SARIF 2.1.0, which code hosts and editors show beside the source.
#pragma once

#include "advice/candidates.hpp"

namespace pest {

inline constexpr std::string_view sarif_opening =
    R"({"$schema":"https://json.schemastore.org/sarif-2.1.0.json",)"
    R"("version":"2.1.0","runs":[{"tool":{"driver":{"name":"PEST",)";

// Paths start at the root of the sources' git repository, or else at source_root().
std::string sarif_report(const Metamutant& metamutant, const std::vector<Proposal>& proposals);
// The survivors in order of rank, then the lines that no test reaches.
std::string sarif_report(const Metamutant& metamutant, const MutationResult& result);

} // namespace pest
