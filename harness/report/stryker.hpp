// The mutation-testing report JSON that Stryker's viewers and dashboards read, in version 2 of its schema.
#pragma once

#include "mutation/mutation.hpp"

namespace pest {

// `names` are those of Metamutant::sources, as the report is to show them.
std::string stryker_report(const Metamutant& metamutant, const MutationResult& result,
                           const std::vector<std::string>& names);

} // namespace pest
