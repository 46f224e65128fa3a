// Advice as SARIF 2.1.0, which code hosts and editors show beside the source.
#pragma once

#include "advice/candidates.hpp"

namespace pest {

inline constexpr std::string_view sarif_opening =
    R"({"$schema":"https://json.schemastore.org/sarif-2.1.0.json",)"
    R"("version":"2.1.0","runs":[{"tool":{"driver":{"name":"PEST",)";

// The metamutant's sources are named relative to `root`, a folder that holds them all.
std::string sarif_report(const Metamutant& metamutant, const std::vector<Proposal>& proposals,
                         const fs::path& root);

} // namespace pest
