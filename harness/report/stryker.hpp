// The mutation-testing report JSON that Stryker's viewers and dashboards read, in version 2 of its schema.
#pragma once

#include "mutation/mutation.hpp"

namespace pest {

inline constexpr std::string_view stryker_opening =
    R"({"schemaVersion":"2","thresholds":{"high":80,"low":60},"framework":{"name":"PEST",)";

// `names` are those of Metamutant::sources, as the report is to show them.
std::string stryker_report(const Metamutant& metamutant, const MutationResult& result,
                           const std::vector<std::string>& names);

} // namespace pest
